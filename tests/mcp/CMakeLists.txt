om_tests(mcp SOURCES authority_test.cc hooks_test.cc tools_test.cc USES om_mcp)
om_benchmark(mcp SOURCES bench.cc ../pipeline/corpus.cc)
