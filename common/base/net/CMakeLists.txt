# The only library that includes Boost, which is slow to compile. om-capture and om-serve share it.
find_path(BOOST_INCLUDE_DIR boost/asio/io_context.hpp REQUIRED)

om_library(net USES om_http)
target_include_directories(om_net SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
