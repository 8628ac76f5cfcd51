om_library(project SOURCES project.cc USES om_os)
