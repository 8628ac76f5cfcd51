om_library(index SOURCES builder.cc checked.cc memory_index.cc postings.cc segment.cc segment_writer.cc table.cc
                         turn_index.cc
           USES om_redact om_store om_text)
