om_tests(wire SOURCES messages_test.cc USES om_wire)
