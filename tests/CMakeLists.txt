find_package(Catch2 REQUIRED)
include(Catch)

om_library(test_support SOURCES support/process.cc support/sandbox.cc USES om_os om_records)
target_compile_definitions(om_test_support PRIVATE OM_BIN_DIR="${PROJECT_BINARY_DIR}/bin"
                                                   OM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(TARGET Catch2::Catch2WithMain)
  add_library(om_test_main INTERFACE)
  target_link_libraries(om_test_main INTERFACE Catch2::Catch2WithMain)
else()
  om_library(test_main SOURCES support/main.cc USES Catch2::Catch2)
endif()

# om_tests(NAME SOURCES file... [USES target...]) makes each TEST_CASE in the files a test named NAME/...
# Tests are not optimised: that halves their build time, and the code under test is.
function(om_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE om_test_main om_test_support ${arg_USES})
  target_compile_options(${name}_tests PRIVATE -O0)
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/test.h)
  endif()
  add_dependencies(${name}_tests tools)
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}/" PROPERTIES TIMEOUT 300)
endfunction()

# om_benchmark(NAME SOURCES file... [USES target...]) builds bench/NAME, which `make bench` runs.
add_custom_target(benchmarks)
function(om_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name}_bench EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(${name}_bench PRIVATE om_test_support ${arg_USES})
  set_target_properties(${name}_bench PROPERTIES OUTPUT_NAME ${name}
                                                 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  add_dependencies(benchmarks ${name}_bench)
endfunction()

om_add_folders(*)
