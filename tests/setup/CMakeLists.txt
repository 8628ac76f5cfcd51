om_tests(setup USES om_export om_install)
