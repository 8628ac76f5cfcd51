om_library(health USES om_cortex om_export om_judge om_cli om_llm om_query om_recording om_install)
