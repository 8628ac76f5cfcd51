find_package(OpenSSL REQUIRED)

om_tests(om-browser USES om_base64 om_test_cases OpenSSL::Crypto)
