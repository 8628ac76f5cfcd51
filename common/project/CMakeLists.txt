om_library(project SOURCES exclusions.cc pattern.cc profiles.cc project.cc USES om_config om_os om_records)
