om_library(init USES om_cli om_dream_trigger om_health om_judge om_mcp om_vectors)
om_tool(om-init USES om_init)
