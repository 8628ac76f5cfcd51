om_tests(core SOURCES json_test.cc redact_test.cc USES om_redact om_store)
