om_library(claims USES om_rules)
