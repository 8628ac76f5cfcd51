om_library(edit USES om_dream om_ingest om_project)
