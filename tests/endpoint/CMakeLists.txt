om_library(test_server SOURCES scripted_server.cc USES om_os)

om_tests(endpoint SOURCES command_test.cc endpoint_test.cc failures_test.cc proposals_test.cc readers_test.cc
         rulings_test.cc
         USES om_endpoint om_model om_test_cases om_test_server)
