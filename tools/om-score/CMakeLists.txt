om_library(score USES om_cli om_cortex om_dream_trigger)
om_tool(om-score USES om_score)
