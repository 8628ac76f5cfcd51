om_tool(om-mcp QUICK_START USES om_hook om_mcp)
