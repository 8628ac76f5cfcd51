om_tests(extract USES om_claims)
