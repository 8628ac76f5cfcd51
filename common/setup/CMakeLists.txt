pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

om_library(setup
  SOURCES clients.cc command.cc installation.cc jobs.cc json_text.cc proxy.cc receipt.cc toml_servers.cc
          trusted_folders.cc
  USES om_config om_store om_wire)
target_link_libraries(om_setup PRIVATE PkgConfig::TOML)
