om_tool(om-dream USES om_backup om_dream om_judge om_llm)
