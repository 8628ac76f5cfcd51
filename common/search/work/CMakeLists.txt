om_library(work USES om_query)
