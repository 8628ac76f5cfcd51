find_package(ZLIB REQUIRED)
pkg_check_modules(BROTLI REQUIRED IMPORTED_TARGET GLOBAL libbrotlidec)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)

om_library(compression SOURCES decompressor.cc USES om_base ZLIB::ZLIB PkgConfig::BROTLI PkgConfig::ZSTD)
