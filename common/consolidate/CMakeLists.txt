om_library(consolidate SOURCES arrivals.cc authority.cc claim.cc claims.cc derive.cc dreamlog.cc fact.cc hand_edits.cc judgement.cc revision.cc
                               scrub.cc settlement.cc sweep.cc
           USES om_index om_redact om_rules)
