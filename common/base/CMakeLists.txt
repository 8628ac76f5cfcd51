find_package(fmt REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

om_library(base SOURCES diagnostics.cc hash.cc parallel.cc shell.cc strings.cc time.cc utf8.cc USES fmt::fmt Threads::Threads)
target_include_directories(om_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(OM_RUNTIME)
  target_sources(om_base PRIVATE fmt_inside.cc)
  set_source_files_properties(fmt_inside.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
# In fmt 9, fmt/core.h has fmt::format, and is lighter than fmt/format.h. By 12.2 it has it only if asked.
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(om_base PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
