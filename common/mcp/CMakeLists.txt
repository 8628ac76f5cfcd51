om_library(mcp SOURCES arguments.cc dispatcher.cc tools.cc USES om_ingest om_recall)
