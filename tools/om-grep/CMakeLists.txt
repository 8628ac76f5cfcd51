om_library(grep SOURCES commands.cc options.cc printer.cc USES om_cli om_recall PkgConfig::RE2)
om_tool(om-grep USES om_grep)
