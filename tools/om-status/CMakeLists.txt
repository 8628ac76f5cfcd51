om_library(status USES om_cli om_health om_verify)
om_tool(om-status USES om_status)
