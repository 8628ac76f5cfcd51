om_tests(privacy SOURCES all_inputs_test.cc ids_test.cc network_test.cc redact_store_test.cc USES om_test_rig)

if(NOT APPLE)
  om_preload(no_network no_network.cc)
  add_dependencies(privacy_tests no_network)
endif()
