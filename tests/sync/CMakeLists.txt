om_tests(sync SOURCES devices.cc folder_test.cc git_test.cc syncthing_test.cc)
