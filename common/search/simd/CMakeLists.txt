om_library(simd)
# Optimise in every build type: numbers.cc relies on the compiler to vectorise its loops.
target_compile_options(om_simd PRIVATE -O3 -fno-trapping-math -fno-math-errno)
