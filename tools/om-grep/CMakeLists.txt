om_library(grep USES om_cli om_dream_trigger om_work om_rules PkgConfig::RE2)
om_tool(om-grep QUICK_START USES om_grep)
