om_library(withheld SOURCES withheld.cc USES om_store)
