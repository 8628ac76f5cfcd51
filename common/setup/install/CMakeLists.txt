pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-cpp)

om_library(install USES om_config om_files om_wire)
target_link_libraries(om_install PRIVATE PkgConfig::TOML PkgConfig::YAML)
om_embed(om_install plugins/cline.js plugins/memory.js plugins/opencode.js plugins/pi.js)
