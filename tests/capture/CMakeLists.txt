om_library(test_rig SOURCES rig.cc server.cc USES om_capture om_test_cases)
target_compile_options(om_test_rig PRIVATE -O0)

om_tests(capture SOURCES replay_test.cc USES om_test_rig)
