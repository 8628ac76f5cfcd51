om_library(model SOURCES backlog.cc chat_model.cc command_model.cc consult.cc estimate.cc ledger.cc prompt.cc
                         reply.cc settings.cc vetting.cc
                         assistants.cc whereabouts.cc
           USES om_consent om_consolidate om_endpoint om_extract om_log om_recall)
