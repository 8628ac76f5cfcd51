om_tests(cli USES om_cli)
