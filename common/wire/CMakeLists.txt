find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

# A library of its own, for the tools that need aliases but decode no traffic.
om_library(aliases SOURCES renaming.cc aliases.cc USES om_records om_redact)

om_library(base64 SOURCES base64.cc USES OpenSSL::Crypto)

om_library(wire USES om_aliases om_compression om_http)
target_include_directories(om_wire SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
