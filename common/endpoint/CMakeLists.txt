# Only libcurl's header is needed to build: the library is loaded when first used.
find_path(CURL_INCLUDE_DIR curl/curl.h REQUIRED)

om_library(endpoint SOURCES download.cc endpoint.cc failure.cc retry.cc transport.cc url.cc
           USES om_json om_os ${CMAKE_DL_LIBS})
target_include_directories(om_endpoint SYSTEM PRIVATE ${CURL_INCLUDE_DIR})
target_compile_definitions(om_endpoint PRIVATE OM_USER_AGENT="onememory/${PROJECT_VERSION}")
