om_library(forget SOURCES forget.cc mentions.cc planner.cc targets.cc USES om_dream)
