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
#
# With OM_TESTS_FROM, the test code is not compiled again: that build's object files are linked with this build's
# libraries. So it must get paths and build options from tests/support, never from macros.
function(om_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  if(NOT arg_SOURCES)
    om_remaining_sources(arg_SOURCES)
  endif()
  set_property(DIRECTORY APPEND PROPERTY OM_TAKEN_SOURCES ${arg_SOURCES})
  set(libraries om_test_main om_test_support ${arg_USES})
  if(OM_TESTS_FROM)
    file(READ ${OM_TESTS_FROM}/tests/${name}.objects objects)
  else()
    add_library(${name}_cases OBJECT ${arg_SOURCES})
    target_link_libraries(${name}_cases PRIVATE ${libraries})
    # -O0 halves their build time. With relative paths in __FILE__, other checkouts can use ccache's results.
    target_compile_options(${name}_cases PRIVATE -O0 -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
    set(objects $<TARGET_OBJECTS:${name}_cases>)
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/tests/${name}.objects CONTENT ${objects})
  endif()
  add_executable(${name}_tests ${objects})
  target_link_libraries(${name}_tests PRIVATE ${libraries})
  set_target_properties(${name}_tests PROPERTIES LINKER_LANGUAGE CXX
                                                 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(${name}_tests tools)
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}/" PROPERTIES TIMEOUT 300)
endfunction()

# om_preload(NAME FILE) builds tests/NAME.so, which tests load into the tools with LD_PRELOAD.
function(om_preload name file)
  add_library(${name} MODULE ${file})
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

add_test(NAME "lint/an include that points the wrong way is named" COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/system/lint/layers_test.sh)

om_add_folders(*)
om_add_folders(*/*)
