om_tests(om-status USES om_cli om_export om_install)
