om_tests(om-grep USES om_text)
