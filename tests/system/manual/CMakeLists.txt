om_tests(manual)
