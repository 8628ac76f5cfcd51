file(GLOB targets CONFIGURE_DEPENDS targets/*.cc)
om_library(test_fuzz SOURCES sample_store.cc script.cc target.cc ${targets}
           USES om_browser om_mcp om_llm om_parse om_score om_install om_test_cases)

# Replaying inputs works with any compiler. Only the fuzzer needs the targets optimised.
add_executable(fuzz_replay replay.cc)
target_link_libraries(fuzz_replay PRIVATE om_test_fuzz)
if(NOT OM_SANITIZE MATCHES fuzzer)
  target_compile_options(om_test_fuzz PRIVATE -O0)
endif()
foreach(file IN LISTS targets)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME "fuzz/${name} passes on its seeds and saved inputs" COMMAND fuzz_replay ${name})
  set_tests_properties("fuzz/${name} passes on its seeds and saved inputs" PROPERTIES TIMEOUT 300)
endforeach()

add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.cc)
target_link_libraries(fuzzer PRIVATE om_test_fuzz)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
