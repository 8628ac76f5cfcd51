om_tool(om-dream USES om_dream)
