om_library(init SOURCES allowances.cc assistants.cc capture.cc config_file.cc editing.cc editing_approvals.cc
                        editing_hooks.cc editing_servers.cc embeddings.cc first_run.cc init.cc judge.cc
                        learnt.cc offer.cc schedule.cc units.cc users_file.cc variables.cc
           USES om_cli om_health om_judge om_mcp om_vectors)
om_tool(om-init USES om_init)
