om_benchmark(growth SOURCES growth_bench.cc shapes.cc)
