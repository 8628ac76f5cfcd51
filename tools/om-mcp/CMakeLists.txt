om_tool(om-mcp USES om_mcp)
