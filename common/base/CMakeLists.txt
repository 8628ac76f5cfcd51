find_package(fmt REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

om_library(base SOURCES diagnostics.cc hash.cc strings.cc time.cc utf8.cc USES fmt::fmt Threads::Threads)
target_include_directories(om_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
