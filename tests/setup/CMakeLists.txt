om_tests(setup SOURCES allowances_test.cc config_test.cc edit_test.cc init_test.cc judge_test.cc machine.cc status_test.cc system_test.cc
         USES om_export om_log om_setup om_test_server)
