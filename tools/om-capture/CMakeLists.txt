find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(NGHTTP2 REQUIRED IMPORTED_TARGET GLOBAL libnghttp2)

# A library, so that the test servers and the benchmark's clients can reuse its code.
om_library(capture USES om_cli om_net om_project om_recording OpenSSL::SSL PkgConfig::NGHTTP2)

om_tool(om-capture USES om_capture)
