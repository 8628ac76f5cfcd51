find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(NGHTTP2 REQUIRED IMPORTED_TARGET GLOBAL libnghttp2)
find_path(ASIO_INCLUDE_DIR boost/asio/io_context.hpp REQUIRED)

# A library, so that the tests' servers and the benchmark's clients can stand on the same parts.
om_library(capture
  SOURCES http/http1.cc http/http1_parser.cc http/http2.cc http/stream.cc
          net/loop.cc net/tls.cc
          proxy/dialer.cc proxy/pool.cc proxy/proxy.cc proxy/relay.cc
          record/outlet.cc record/privacy.cc record/recorder.cc record/spool.cc record/worker.cc
          setup/authority.cc setup/roots.cc setup/shell.cc setup/trust.cc
          serve.cc settings.cc
  USES om_cli om_project om_redact om_wire om_withheld OpenSSL::SSL PkgConfig::NGHTTP2)
target_include_directories(om_capture SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
# Together the files compile in a third of the time. The two with Boost in them stay apart, to share the cores.
set_target_properties(om_capture PROPERTIES UNITY_BUILD ON)
if(NOT CMAKE_UNITY_BUILD)
  set_source_files_properties(http/http1_parser.cc net/loop.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

om_tool(om-capture USES om_capture)
