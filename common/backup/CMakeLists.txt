find_package(ZLIB REQUIRED)

om_library(backup SOURCES backup.cc purge.cc tar.cc USES om_export ZLIB::ZLIB)
