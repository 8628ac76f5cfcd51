om_library(test_models SOURCES tiny_model.cc USES om_json om_os)

om_tests(embedding SOURCES hub_test.cc model_test.cc search_test.cc server_test.cc
         USES om_test_models om_test_server om_vectors)
om_benchmark(meaning SOURCES meaning_bench.cc ../pipeline/corpus.cc USES om_test_models)
