om_tests(core SOURCES json_test.cc USES om_store)
