om_library(project USES om_config om_os om_records)
