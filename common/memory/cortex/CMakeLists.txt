om_library(cortex USES om_ingest)
