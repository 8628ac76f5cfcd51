om_library(simd)
# In every kind of build: the loops of numbers.cc are left to the compiler to vectorise.
target_compile_options(om_simd PRIVATE -O3 -fno-trapping-math -fno-math-errno)
