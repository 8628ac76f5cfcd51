om_tests(om-export)
