om_library(mcp USES om_dream om_dream_trigger om_edit om_ingest om_work)
