find_path(CXXOPTS_INCLUDE_DIR cxxopts.hpp REQUIRED)

om_library(cli USES om_config om_redact)
target_include_directories(om_cli SYSTEM PRIVATE ${CXXOPTS_INCLUDE_DIR})
target_compile_definitions(om_cli PRIVATE OM_VERSION="${PROJECT_VERSION}")
