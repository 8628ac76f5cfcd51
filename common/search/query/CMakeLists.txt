om_library(query USES om_config om_index om_project om_rules om_vectors)
