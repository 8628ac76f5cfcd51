om_library(hook SOURCES hook.cc USES om_store)
