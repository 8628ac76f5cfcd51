om_library(ingest SOURCES door.cc former_ids.cc questions.cc salience.cc turn_writer.cc
           USES om_consolidate om_extract om_project om_redact om_twins)
