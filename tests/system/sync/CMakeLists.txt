om_tests(sync)
