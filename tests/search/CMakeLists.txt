om_tests(search USES om_query om_work)

add_test(NAME "search/8-bit products are exact without VNNI" COMMAND search_tests "8-bit products are exact*" --warn NoAssertions)
set_tests_properties("search/8-bit products are exact without VNNI" PROPERTIES ENVIRONMENT DNNL_MAX_CPU_ISA=AVX2)
