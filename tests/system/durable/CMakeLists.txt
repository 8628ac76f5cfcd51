om_tests(durable SOURCES chats.cc damage_test.cc format_test.cc storm_test.cc tree.cc USES om_verify)

# The shim needs Linux's loader and /proc. Under a sanitizer these tests would take minutes, and are left out.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT OM_SANITIZE)
  add_library(disk_shim MODULE shim.cc)
  target_sources(durable_tests PRIVATE crash_test.cc disk.cc essence.cc trial.cc)
  target_compile_definitions(durable_tests PRIVATE OM_DISK_SHIM="$<TARGET_FILE:disk_shim>")
  add_dependencies(durable_tests disk_shim)
endif()
