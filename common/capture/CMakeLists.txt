om_library(recording USES om_files om_wire)
