# Both are optimised in every build type, because the compiler is relied on to vectorise their loops.

# These sum and compare floats, which is vectorised only if the order is free.
om_library(layers SOURCES attention.cc layers.cc products.cc USES ${CMAKE_DL_LIBS})
target_compile_options(om_layers PRIVATE -O3 -ffast-math)

# Without fused multiplications, a model is converted to the same bytes on every processor.
om_library(simd)
target_compile_options(om_simd PRIVATE -O3 -fno-trapping-math -fno-math-errno -ffp-contract=off)

# oneDNN is loaded when first used, so nothing links it. Its 8-bit gemm is tuned for x86-64 only.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$")
  find_path(DNNL_INCLUDE_DIR dnnl.h REQUIRED)
  find_library(DNNL_LIBRARY dnnl REQUIRED)
  # The link that was found belongs to the development package. It points to the name that every user has.
  set(versioned ${DNNL_LIBRARY})
  if(IS_SYMLINK ${DNNL_LIBRARY})
    file(READ_SYMLINK ${DNNL_LIBRARY} target)
    cmake_path(GET target FILENAME name)
    cmake_path(REPLACE_FILENAME versioned ${name})
  endif()
  target_include_directories(om_layers SYSTEM PRIVATE ${DNNL_INCLUDE_DIR})
  target_compile_definitions(om_layers PRIVATE OM_DNNL="${versioned}")
endif()
