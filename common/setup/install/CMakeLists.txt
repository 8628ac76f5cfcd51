pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

om_library(install USES om_config om_files om_wire)
target_link_libraries(om_install PRIVATE PkgConfig::TOML)
