om_tool(om-edit USES om_edit om_forget)
target_sources(om-edit PRIVATE commands.cc forgetting.cc operands.cc redacting.cc reviewing.cc)
