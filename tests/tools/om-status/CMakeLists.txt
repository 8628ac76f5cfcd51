om_tests(om-status USES om_cli om_install)
