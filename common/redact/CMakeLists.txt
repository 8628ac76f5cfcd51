om_library(redact SOURCES redact.cc secrets.cc USES om_config om_records PkgConfig::RE2)
