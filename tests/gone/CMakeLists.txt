om_tests(gone SOURCES backups_test.cc clocks_test.cc hidden_test.cc mending_test.cc)
