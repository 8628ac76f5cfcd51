om_library(consolidate SOURCES claim.cc claims.cc derive.cc dreamlog.cc fact.cc hand_edits.cc settlement.cc
           USES om_index om_rules)
