om_tests(om-edit)
