find_package(OpenSSL REQUIRED)

om_library(test_cases SOURCES cases.cc USES om_test_compress om_test_support om_wire)
om_tests(wire SOURCES cases_test.cc messages_test.cc services_test.cc twins_test.cc
  USES om_test_cases OpenSSL::Crypto)
