om_library(ingest USES om_aliases om_claims om_index)
