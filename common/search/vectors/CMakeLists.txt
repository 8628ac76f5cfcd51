om_library(vectors USES om_embedding om_index)
