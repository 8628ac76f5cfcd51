om_library(redact USES om_config om_records PkgConfig::RE2)
