om_library(export SOURCES audience.cc backups.cc block.cc exports.cc instructions.cc markdown.cc USES om_consolidate om_recall)
