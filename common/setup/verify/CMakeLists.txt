om_library(verify USES om_compression om_cortex)
