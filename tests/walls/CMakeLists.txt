om_tests(walls SOURCES ../serve/served.cc ../setup/machine.cc projects_test.cc reach_test.cc servers_test.cc settings_test.cc
         USES om_test_rig om_test_server)
