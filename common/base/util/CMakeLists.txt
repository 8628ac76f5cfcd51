find_package(fmt REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

om_library(util USES fmt::fmt Threads::Threads)
target_include_directories(om_util SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
set_source_files_properties(fmt_static.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT OM_RUNTIME)
  set_source_files_properties(fmt_static.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()
# We include fmt/core.h, which is lighter than fmt/format.h. From 12.2 it declares fmt::format only with this macro.
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(om_util PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
