om_library(dreamer SOURCES dreamer.cc USES om_config om_index)
