pkg_check_modules(BROTLI_ENCODER REQUIRED IMPORTED_TARGET GLOBAL libbrotlienc)

om_library(test_support
  SOURCES compress.cc machine.cc process.cc sandbox.cc scripted_server.cc secret_set.cc served.cc tiny_model.cc
  USES om_compression om_redact Catch2::Catch2 PkgConfig::BROTLI_ENCODER)
target_compile_options(om_test_support PRIVATE -O0)
string(COMPARE NOTEQUAL "${OM_SANITIZE}" "" is_sanitized)
target_compile_definitions(om_test_support PRIVATE
  OM_BUILD_DIR="${PROJECT_BINARY_DIR}" OM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" OM_SANITIZED=${is_sanitized})
