om_library(files USES om_os om_records)
