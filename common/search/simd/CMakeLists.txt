om_library(simd)
# Optimise in every build type: numbers.cc relies on the compiler to vectorise its loops.
om_special_options(om_simd -O3 -fno-trapping-math -fno-math-errno)
