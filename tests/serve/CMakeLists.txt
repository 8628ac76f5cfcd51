om_tests(serve SOURCES guard_test.cc rest_test.cc served.cc)
om_benchmark(serve SOURCES ../pipeline/corpus.cc serve_bench.cc)
