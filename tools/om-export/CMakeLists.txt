find_package(ZLIB REQUIRED)

om_tool(om-export USES om_export ZLIB::ZLIB)
target_sources(om-export PRIVATE backup.cc command.cc tar.cc)
