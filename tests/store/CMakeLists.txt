om_tests(store USES om_project om_redact)
