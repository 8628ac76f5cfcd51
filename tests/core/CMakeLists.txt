om_tests(core SOURCES files_test.cc index_test.cc json_test.cc records_test.cc redact_test.cc text_test.cc
         USES om_recall om_redact)
