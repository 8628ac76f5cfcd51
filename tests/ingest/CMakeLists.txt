om_tests(ingest USES om_redact)
