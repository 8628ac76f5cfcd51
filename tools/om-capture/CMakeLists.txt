find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(NGHTTP2 REQUIRED IMPORTED_TARGET GLOBAL libnghttp2)
find_path(ASIO_INCLUDE_DIR boost/asio/io_context.hpp REQUIRED)

# A library, so that the tests' servers and the benchmark's clients can stand on the same parts.
om_library(capture USES om_cli om_project om_wire OpenSSL::SSL PkgConfig::NGHTTP2)
target_include_directories(om_capture SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})

om_tool(om-capture USES om_capture)
