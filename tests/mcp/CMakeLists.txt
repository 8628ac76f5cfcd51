om_tests(mcp USES om_mcp)
