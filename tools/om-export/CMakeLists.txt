om_tool(om-export USES om_backup om_export om_setup)
target_sources(om-export PRIVATE command.cc)
