om_library(export USES om_cortex om_query)
