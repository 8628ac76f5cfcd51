om_library(store SOURCES append.cc checkpoints.cc store.cc USES om_os om_records)
