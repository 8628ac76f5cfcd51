om_tool(om-edit USES om_edit om_forget)
