om_library(redact SOURCES cues.cc first_rules.cc later_rules.cc redact.cc scanner.cc shapes.cc
           USES om_config om_records PkgConfig::RE2)
