om_library(simd)
# In every kind of build: the loops of numbers.cc are left to the compiler to vectorise.
om_special_options(om_simd -O3 -fno-trapping-math -fno-math-errno)
