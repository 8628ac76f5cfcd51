om_library(excluded SOURCES excluded.cc USES om_index om_project)
