om_tests(manual)

# One test for each document, so that they run in parallel. Every page but that of the figures must have an example.
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/man/*)
list(REMOVE_ITEM pages man/onememory-figures.7)
foreach(document README.md ${pages})
  set(name "manual/the examples of ${document} work and print what is shown")
  add_test(NAME ${name} COMMAND manual_tests [.examples] --section ${document})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 FAIL_REGULAR_EXPRESSION "assertions: - none -")
endforeach()

# Compiles the sample source that onememory-internals(7) shows, straight from the page.
set(page ${PROJECT_SOURCE_DIR}/man/onememory-internals.7)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "#include.*namespace om::parse::mychat\n" code "${text}")
if(NOT code)
  message(FATAL_ERROR "${page} no longer shows the source mychat")
endif()
file(CONFIGURE OUTPUT mychat.cc CONTENT "${code}" @ONLY)
add_library(manual_sample_source OBJECT ${CMAKE_CURRENT_BINARY_DIR}/mychat.cc)
target_link_libraries(manual_sample_source PRIVATE om_parse)
target_compile_options(manual_sample_source PRIVATE -O0)
add_dependencies(manual_tests manual_sample_source)
