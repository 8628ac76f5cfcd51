om_library(records USES om_text om_json)
