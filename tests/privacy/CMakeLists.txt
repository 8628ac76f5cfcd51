om_tests(privacy SOURCES ../setup/machine.cc answers_test.cc names_test.cc network_test.cc rules_test.cc scrub_test.cc
                         secret_set.cc ways_in_test.cc
         USES om_test_rig)
om_benchmark(redaction SOURCES redaction_bench.cc secret_set.cc USES om_redact)

if(NOT APPLE)
  add_library(om_no_network MODULE no_network.cc)
  target_compile_options(om_no_network PRIVATE -fno-sanitize=all)
  target_link_options(om_no_network PRIVATE -fno-sanitize=all)
  target_link_libraries(om_no_network PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(privacy_tests om_no_network)
  target_compile_definitions(privacy_tests PRIVATE OM_NO_NETWORK="$<TARGET_FILE:om_no_network>")
endif()
