om_library(config USES om_files)
