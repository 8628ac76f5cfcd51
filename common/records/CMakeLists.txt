om_library(records SOURCES checkpoint.cc edit.cc fields.cc memory.cc record.cc tombstone.cc turn.cc verdict.cc USES om_json)
