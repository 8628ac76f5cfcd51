# RapidJSON is private to this library. Only its reader and writers are used, never document.h, whose
# released version newer compilers reject.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

om_library(json USES om_util)
target_include_directories(om_json SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
if(OM_SANITIZE MATCHES undefined)
  # RapidJSON 1.1 adds to a null pointer to learn that its empty stack must grow, which clang reports.
  target_compile_options(om_json PRIVATE -fno-sanitize=pointer-overflow)
endif()
