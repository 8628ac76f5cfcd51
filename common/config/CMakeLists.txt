om_library(config SOURCES config.cc USES om_json om_os)
