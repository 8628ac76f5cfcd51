om_library(purge USES om_cortex)
