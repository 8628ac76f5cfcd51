om_tool(om-mcp QUICK_START USES om_mcp)
