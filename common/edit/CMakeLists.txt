om_library(edit SOURCES editor.cc sameness.cc USES om_dream om_ingest om_project)
