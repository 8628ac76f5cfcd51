om_tests(om-grep)
