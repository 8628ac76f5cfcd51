om_library(llm USES om_config om_cortex om_http om_claims om_query)
