om_library(consent SOURCES consent.cc USES om_config om_store)
