om_library(project SOURCES profiles.cc project.cc USES om_config om_os om_records)
