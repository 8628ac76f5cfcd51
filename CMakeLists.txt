cmake_minimum_required(VERSION 3.20)
project(OneMemory VERSION 0.1.0 LANGUAGES CXX)

option(OM_WERROR "Treat warnings as errors" OFF)
option(OM_TESTS "Build the tests and benchmarks" OFF)
option(OM_STATIC_RUNTIME "Link the C++ library, RE2 and fmt into om-grep, om-mcp and om-parse, which then start sooner" ON)
option(OM_COVERAGE "Count the lines that run, for gcov" OFF)
set(OM_TESTS_FROM "" CACHE PATH "Another build folder, whose compiled tests are to be linked with this build")
set(OM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Each target is compiled as one unit, which takes a third of the time that its files take one by one.
option(CMAKE_UNITY_BUILD "Compile each target as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# With a base folder, checkouts in different places share ccache's results.
find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)

include_directories(${PROJECT_SOURCE_DIR})
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # It misreads "text" + std::string (GCC bug 105651).
endif()
if(OM_WERROR)
  add_compile_options(-Werror)
endif()
if(OM_SANITIZE)
  add_compile_options(-fsanitize=${OM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${OM_SANITIZE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND OM_SANITIZE MATCHES thread)
    add_compile_options(-Wno-tsan)  # Asio has fences, which ThreadSanitizer does not follow.
  endif()
endif()
if(OM_COVERAGE)
  add_compile_options(--coverage -fprofile-update=atomic)
  add_link_options(--coverage)
endif()
# A tool loads only the shared libraries that it calls: each one costs start-up time.
if(APPLE)
  add_link_options(LINKER:-dead_strip LINKER:-dead_strip_dylibs)
else()
  add_link_options(LINKER:--gc-sections LINKER:--as-needed)
endif()

# Loading the shared C++ libraries takes longer than a search, so a tool may carry them where the system has
# them as archives. An RE2 that needs Abseil fails the trial, and all stays shared.
find_library(RE2_ARCHIVE libre2.a HINTS ${RE2_LIBRARY_DIRS})
if(OM_STATIC_RUNTIME AND RE2_ARCHIVE AND NOT APPLE AND NOT OM_SANITIZE)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES ${RE2_ARCHIVE} Threads::Threads -static-libstdc++ -static-libgcc)
  check_cxx_source_compiles("#include <re2/re2.h>\nint main() { return RE2(\"\").ok(); }" OM_CARRIES_RUNTIME)
  if(OM_CARRIES_RUNTIME)
    set_target_properties(PkgConfig::RE2 PROPERTIES INTERFACE_LINK_LIBRARIES ${RE2_ARCHIVE})
    set(OM_RUNTIME -static-libstdc++ -static-libgcc)
  endif()
  unset(CMAKE_REQUIRED_LIBRARIES)
endif()

# Sets `result` to the .cc files in the current folder and below that no library here has taken yet.
function(om_remaining_sources result)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
  get_directory_property(taken OM_TAKEN_SOURCES)
  list(REMOVE_ITEM files "" ${taken})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# om_library(NAME [SOURCES file...] [USES target...]) defines the static library om_NAME. Its sources default to
# the remaining ones of the folder, except main.cc.
function(om_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  if(NOT arg_SOURCES)
    om_remaining_sources(arg_SOURCES)
    list(REMOVE_ITEM arg_SOURCES main.cc)
  endif()
  set_property(DIRECTORY APPEND PROPERTY OM_TAKEN_SOURCES ${arg_SOURCES})
  add_library(om_${name} STATIC ${arg_SOURCES})
  target_link_libraries(om_${name} PUBLIC ${arg_USES})
endfunction()

# Has a tool print its completion scripts, and installs each where its shell looks.
function(om_completions name)
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  set(folder ${PROJECT_BINARY_DIR}/completions)
  set(shells bash zsh fish)
  set(files ${name} _${name} ${name}.fish)
  set(places bash-completion/completions zsh/site-functions fish/vendor_completions.d)
  foreach(shell file place IN ZIP_LISTS shells files places)
    add_custom_command(OUTPUT ${folder}/${file} DEPENDS ${name} COMMENT "" VERBATIM
      COMMAND ${CMAKE_COMMAND} -E env HOME=${folder} PATH= $<TARGET_FILE:${name}> --completion ${shell} > ${folder}/${file})
    install(FILES ${folder}/${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${place})
  endforeach()
  file(MAKE_DIRECTORY ${folder})
  list(TRANSFORM files PREPEND ${folder}/)
  add_custom_target(${name}_completions ALL DEPENDS ${files})
  add_dependencies(tools ${name}_completions)
endfunction()

# om_tool(NAME [QUICK_START] USES target...) builds the folder's remaining sources into bin/NAME, and installs it.
# QUICK_START links the C++ library statically, so the tool must not use a shared library that is written in C++.
function(om_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "QUICK_START" "" "USES")
  om_remaining_sources(sources)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE om_cli ${arg_USES})
  if(arg_QUICK_START)
    target_link_options(${name} PRIVATE ${OM_RUNTIME})
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(tools ${name})
  install(TARGETS ${name})
  om_completions(${name})
endfunction()

# om_embed(TARGET FILE...) lets TARGET's sources `#include "FILE.inc"` as a string literal.
function(om_embed target)
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${file}.inc CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()

# Adds each folder below the current one that has a CMakeLists.txt.
function(om_add_folders pattern)
  file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
  list(FILTER lists EXCLUDE REGEX "/tests/node_modules/")
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

add_custom_target(tools)
add_subdirectory(common)
om_add_folders(tools/*)

foreach(section 1 5 7)
  install(DIRECTORY man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section} FILES_MATCHING PATTERN "*.${section}")
endforeach()
install(DIRECTORY examples/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/onememory/examples USE_SOURCE_PERMISSIONS
        REGEX "/examples/(home|homebrew|demo[.]sh|page[.]png)$" EXCLUDE)

if(OM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
