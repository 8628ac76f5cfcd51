om_library(judge USES om_embedding om_claims om_llm)

# The tools find the weights from their own folder, in the build tree as where they are installed.
set(weights share/onememory/judge.safetensors)
target_compile_definitions(om_judge PRIVATE OM_JUDGE_WEIGHTS="${weights}")
configure_file(judge.safetensors ${PROJECT_BINARY_DIR}/${weights} COPYONLY)
install(FILES judge.safetensors DESTINATION share/onememory)
