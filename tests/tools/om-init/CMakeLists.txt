om_tests(om-init USES om_cli om_export om_install)
