om_tests(judge SOURCES local_test.cc suggestions_test.cc upgrade_test.cc USES om_judge om_test_models)

om_benchmark(judge SOURCES ../pipeline/corpus.cc judge_bench.cc USES PkgConfig::RE2)

# For train.py, so that the judge learns from just what it is shown in use.
add_executable(print_candidates print_candidates.cc)
target_link_libraries(print_candidates PRIVATE om_judge)
