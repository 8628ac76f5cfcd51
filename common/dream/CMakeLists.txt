om_library(dream SOURCES backing.cc dream.cc findings.cc meaning_pass.cc pairs.cc reflection.cc
           USES om_consolidate om_export om_extract om_recall)
