om_tests(edit SOURCES edit_test.cc export_test.cc forget_test.cc suggestions_test.cc)
