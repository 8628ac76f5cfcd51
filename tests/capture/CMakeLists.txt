om_library(test_rig SOURCES load.cc rig.cc server.cc USES om_capture om_test_cases)
set_target_properties(om_test_rig PROPERTIES UNITY_BUILD ON)

om_tests(capture SOURCES clients_test.cc recording_test.cc replay_test.cc roots_test.cc transport_test.cc trust_test.cc
  USES om_test_rig)
om_benchmark(capture SOURCES capture_bench.cc USES om_test_rig)
