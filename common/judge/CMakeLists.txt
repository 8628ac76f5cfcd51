om_library(judge SOURCES classifier.cc install.cc USES om_embedding om_extract)

# The tools find the weights from their own folder, in the build tree as where they are installed.
set(weights share/onememory/judge.safetensors)
target_compile_definitions(om_judge PRIVATE OM_JUDGE_WEIGHTS="${weights}")
