om_library(mcp SOURCES answers.cc arguments.cc dispatcher.cc reading.cc resources.cc session.cc tools.cc writing.cc
           USES om_dream om_dreamer om_edit om_ingest om_recall)
