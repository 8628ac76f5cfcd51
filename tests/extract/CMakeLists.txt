om_tests(extract SOURCES extract_test.cc prefilter_test.cc USES om_extract)
