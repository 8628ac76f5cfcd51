find_package(Catch2 REQUIRED)
include(Catch)

if(TARGET Catch2::Catch2WithMain)
  add_library(om_test_main INTERFACE)
  target_link_libraries(om_test_main INTERFACE Catch2::Catch2WithMain)
else()
  om_library(test_main SOURCES support/main.cc USES Catch2::Catch2)
endif()

# om_tests(NAME [SOURCES file...] [USES target...]) builds tests/NAME_tests, and registers each of its TEST_CASEs
# as a test named NAME/... Its sources default to the remaining ones of the folder.
# Tests are not optimised, which halves their build time. The code under test is.
function(om_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  if(NOT arg_SOURCES)
    om_remaining_sources(arg_SOURCES)
  endif()
  set_property(DIRECTORY APPEND PROPERTY OM_TAKEN_SOURCES ${arg_SOURCES})
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE om_test_main om_test_support ${arg_USES})
  target_compile_options(${name}_tests PRIVATE -O0)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(${name}_tests tools)
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}/" PROPERTIES TIMEOUT 300)
endfunction()

om_add_folders(*)
om_add_folders(*/*)
