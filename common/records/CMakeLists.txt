om_library(records SOURCES checkpoint.cc edit.cc fields.cc gist.cc memory.cc record.cc tombstone.cc turn.cc verdict.cc USES om_text om_json)
