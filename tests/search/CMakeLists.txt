om_tests(search USES om_query om_work)
