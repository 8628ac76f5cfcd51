find_package(SQLite3 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(GUMBO REQUIRED IMPORTED_TARGET gumbo)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)

om_library(parse USES om_base64 om_cli om_dream_trigger om_wire OpenSSL::Crypto PkgConfig::GUMBO PkgConfig::ZIP SQLite::SQLite3)
om_tool(om-parse QUICK_START USES om_parse)
