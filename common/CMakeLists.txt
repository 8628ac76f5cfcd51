# The libraries that the tools share. README.md says what each is for.
#
# The order matters: a folder may include headers only from itself and from folders that come before it in this
# list. `make lint` checks that.
set(folders
  base/util base/os base/json base/text base/compression base/http base/net
  store/records store/files store/config store/project store/redact
  cli
  wire capture
  extract/rules extract/claims
  search/index search/simd search/embedding search/vectors search/query search/work
  ingest
  memory/cortex memory/purge memory/export memory/backup memory/dream memory/llm memory/judge memory/edit memory/forget
  mcp
  setup/install setup/health setup/verify
)
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
