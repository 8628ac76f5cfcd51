find_path(CXXOPTS_INCLUDE_DIR cxxopts.hpp REQUIRED)

om_library(cli SOURCES completion.cc output.cc question.cc tool.cc usage.cc USES om_config om_log om_store)
target_include_directories(om_cli SYSTEM PRIVATE ${CXXOPTS_INCLUDE_DIR})
target_compile_definitions(om_cli PRIVATE OM_VERSION="${PROJECT_VERSION}")
