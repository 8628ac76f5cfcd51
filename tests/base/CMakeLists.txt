om_tests(base USES om_http om_text)
