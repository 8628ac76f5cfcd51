om_library(forget SOURCES forget.cc mentions.cc planner.cc subject.cc targets.cc USES om_backup om_dream om_edit)
