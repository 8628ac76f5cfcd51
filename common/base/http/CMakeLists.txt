# Only libcurl's header is needed to build: the library is loaded when first used.
find_path(CURL_INCLUDE_DIR curl/curl.h REQUIRED)

om_library(http USES om_json om_os ${CMAKE_DL_LIBS})
target_include_directories(om_http SYSTEM PRIVATE ${CURL_INCLUDE_DIR})
target_compile_definitions(om_http PRIVATE OM_USER_AGENT="onememory/${PROJECT_VERSION}")
