om_library(consolidate SOURCES claim.cc claims.cc derive.cc dreamlog.cc fact.cc hand_edits.cc revision.cc
                               settlement.cc sweep.cc
           USES om_index om_redact om_rules)
