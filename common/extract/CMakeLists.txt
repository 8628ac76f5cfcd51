om_library(extract SOURCES classifier.cc clauses.cc exchanges.cc extract.cc features.cc prose.cc restate.cc
                           solutions.cc speech.cc statements.cc
           USES om_consolidate om_rules om_text)
