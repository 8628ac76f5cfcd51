om_library(verify SOURCES checks.cc verify.cc USES om_compression om_consolidate)
