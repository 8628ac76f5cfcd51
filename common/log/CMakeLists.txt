om_library(log SOURCES log.cc USES om_config om_redact om_store)
