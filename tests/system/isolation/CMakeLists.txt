om_tests(isolation USES om_test_rig)
