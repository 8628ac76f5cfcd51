om_tests(forgetting)
