om_library(test_server SOURCES scripted_server.cc USES om_os)

om_tests(endpoint SOURCES endpoint_test.cc USES om_endpoint om_test_server)
