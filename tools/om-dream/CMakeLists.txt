om_tool(om-dream USES om_dream om_model)
target_sources(om-dream PRIVATE reader.cc)
