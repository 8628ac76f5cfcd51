om_library(grep SOURCES bearing.cc commands.cc hook.cc ledger.cc options.cc printer.cc
           USES om_cli om_dreamer om_hook om_recall om_rules PkgConfig::RE2)
om_tool(om-grep QUICK_START USES om_grep)
