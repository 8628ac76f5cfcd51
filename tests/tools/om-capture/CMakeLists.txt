om_library(test_rig SOURCES load.cc rig.cc server.cc USES om_capture om_test_cases)
om_tests(om-capture USES om_test_rig)
