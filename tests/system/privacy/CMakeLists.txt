om_tests(privacy SOURCES names_test.cc network_test.cc scrub_test.cc ways_in_test.cc USES om_test_rig)

if(NOT APPLE)
  om_preload(no_network no_network.cc)
  add_dependencies(privacy_tests no_network)
endif()
