find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)

om_library(backup USES om_export om_purge LibArchive::LibArchive ZLIB::ZLIB)
