find_package(ZLIB REQUIRED)
pkg_check_modules(BROTLI REQUIRED IMPORTED_TARGET GLOBAL libbrotlidec)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)

om_library(compression USES om_util ZLIB::ZLIB PkgConfig::BROTLI PkgConfig::ZSTD)
