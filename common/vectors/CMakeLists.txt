om_library(vectors SOURCES filler.cc frame.cc meanings.cc passages.cc segment.cc shelf.cc trouble.cc
           USES om_embedding om_excluded)
