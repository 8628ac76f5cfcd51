om_library(consolidate SOURCES arrivals.cc authority.cc censor.cc claim.cc claims.cc derive.cc dreamlog.cc fact.cc
                               hand_edits.cc judgement.cc revision.cc scrub.cc settlement.cc silence.cc sweep.cc
                               typed_project.cc
           USES om_index om_project om_redact om_rules)
