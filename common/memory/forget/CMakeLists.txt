om_library(forget USES om_backup om_dream om_edit)
