om_library(init SOURCES assistants.cc capture.cc embeddings.cc first_run.cc init.cc schedule.cc units.cc users_file.cc
           USES om_cli om_health om_vectors)
om_tool(om-init USES om_init)
