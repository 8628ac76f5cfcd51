om_library(store SOURCES append.cc checkpoints.cc cortex.cc progress.cc store.cc truth.cc uses.cc USES om_os om_records)
