om_library(index USES om_project om_redact)
