om_tests(om-score)
