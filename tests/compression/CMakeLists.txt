pkg_check_modules(BROTLI_ENCODER REQUIRED IMPORTED_TARGET GLOBAL libbrotlienc)

om_library(test_compress SOURCES compress.cc USES om_compression PkgConfig::BROTLI_ENCODER)
om_tests(compression SOURCES decompressor_test.cc USES om_test_compress)
