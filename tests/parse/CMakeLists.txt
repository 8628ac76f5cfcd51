find_package(ZLIB REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

om_tests(parse
  SOURCES agents_test.cc command_test.cc growth_test.cc imports_test.cc limits_test.cc project_test.cc
          saved_test.cc support.cc
  USES om_parse ZLIB::ZLIB PkgConfig::ZSTD)
om_benchmark(parse SOURCES bench.cc)
string(COMPARE NOTEQUAL "${OM_SANITIZE}" "" sanitized)
target_compile_definitions(parse_tests PRIVATE OM_SANITIZED=${sanitized})
