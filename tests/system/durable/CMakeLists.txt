om_library(test_durable SOURCES proxied_chat.cc tree.cc USES om_test_support)
om_tests(durable SOURCES damage_test.cc format_test.cc random_kills_test.cc USES om_test_durable om_verify)

# The shim needs Linux's loader and /proc. Under a sanitizer these tests would take minutes, and are left out.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT OM_SANITIZE)
  om_preload(disk_shim shim.cc)
  om_tests(crash SOURCES crash_test.cc disk.cc snapshot.cc trial.cc USES om_test_durable om_verify)
  add_dependencies(crash_tests disk_shim)
endif()
