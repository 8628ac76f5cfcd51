om_tool(om-export USES om_backup om_export om_install)
