om_library(store SOURCES append.cc checkpoints.cc cortex.cc damage.cc drafts.cc held.cc progress.cc store.cc
                         tombstones.cc truth.cc uses.cc
           USES om_os om_records)
