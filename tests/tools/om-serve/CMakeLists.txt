om_tests(om-serve)
