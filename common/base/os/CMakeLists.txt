om_library(os USES om_util)
