om_library(project SOURCES enclosing.cc entries.cc exclusions.cc pattern.cc profiles.cc project.cc USES om_config om_os om_records)
