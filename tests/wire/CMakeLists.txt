find_package(OpenSSL REQUIRED)

om_library(test_cases SOURCES cases.cc USES om_test_support om_wire OpenSSL::Crypto)
om_tests(wire USES om_test_cases)
