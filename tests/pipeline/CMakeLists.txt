om_tests(pipeline SOURCES dream_test.cc grep_test.cc manual_test.cc mcp_test.cc scale_test.cc score_test.cc)
om_benchmark(search SOURCES corpus.cc search_bench.cc USES om_index)
om_benchmark(dream SOURCES corpus.cc dream_bench.cc)
om_benchmark(forget SOURCES corpus.cc forget_bench.cc)
