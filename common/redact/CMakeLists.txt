om_library(redact SOURCES cues.cc dialogue.cc first_rules.cc later_rules.cc latest_rules.cc looks.cc
                          passwords.cc phrases.cc redact.cc scanner.cc shapes.cc tokens.cc wallets.cc words.cc
           USES om_config om_records PkgConfig::RE2)
