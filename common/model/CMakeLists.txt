om_library(model SOURCES assistants.cc backlog.cc chat_model.cc claude_model.cc codex_model.cc command_model.cc
                         consult.cc estimate.cc gemini_model.cc ledger.cc ollama_library.cc ollama_model.cc
                         program_model.cc prompt.cc reply.cc settings.cc vetting.cc whereabouts.cc
           USES om_consent om_consolidate om_endpoint om_extract om_log om_recall)
