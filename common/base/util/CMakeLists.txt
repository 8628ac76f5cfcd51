find_package(fmt REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
# Static where the system has it: each shared library adds to the start-up of a search.
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)

om_library(util USES fmt::fmt Threads::Threads ${UTF8PROC_LIBRARY})
target_include_directories(om_util SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
set_source_files_properties(fmt_static.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT OM_RUNTIME)
  set_source_files_properties(fmt_static.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()
# We include fmt/core.h, which is lighter than fmt/format.h. From 12.2 it declares fmt::format only with this macro.
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(om_util PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
