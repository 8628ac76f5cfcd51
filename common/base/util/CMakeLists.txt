find_package(fmt REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

om_library(util USES fmt::fmt Threads::Threads)
target_include_directories(om_util SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_source_files_properties(fmt_inside.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT OM_RUNTIME)
  set_source_files_properties(fmt_inside.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()
# In fmt 9, fmt/core.h has fmt::format, and is lighter than fmt/format.h. By 12.2 it has it only if asked.
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(om_util PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
