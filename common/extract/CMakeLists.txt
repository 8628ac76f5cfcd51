om_library(extract SOURCES clauses.cc exchanges.cc extract.cc prose.cc restate.cc solutions.cc speech.cc statements.cc
           USES om_consolidate om_rules om_text)
