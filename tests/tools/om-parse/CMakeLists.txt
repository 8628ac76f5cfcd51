find_package(ZLIB REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

om_tests(om-parse USES om_parse ZLIB::ZLIB PkgConfig::ZSTD)
