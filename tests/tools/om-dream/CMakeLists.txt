om_tests(om-dream)
