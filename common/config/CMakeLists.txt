om_library(config SOURCES check.cc config.cc expressions.cc keys.cc nearest.cc privacy.cc USES om_json om_os)
