om_library(extract SOURCES candidates.cc clauses.cc extract.cc finding.cc prose.cc solutions.cc speech.cc
                           statements.cc wording.cc
           USES om_consolidate om_rules om_text)
