om_tests(llm USES om_llm om_test_cases)
