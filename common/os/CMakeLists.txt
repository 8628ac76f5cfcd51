om_library(os SOURCES draft.cc file.cc files.cc line_reader.cc lock.cc mapping.cc peer.cc platform.cc process.cc
           USES om_base)
