om_library(score SOURCES batch.cc record_reader.cc USES om_cli om_ingest)
om_tool(om-score USES om_score)
