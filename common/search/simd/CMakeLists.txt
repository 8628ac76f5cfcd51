om_library(simd USES ${CMAKE_DL_LIBS})
# Optimise in every build type: the compiler is relied on to vectorise the loops.
# Without fused multiplications, a model is converted to the same bytes on every processor.
target_compile_options(om_simd PRIVATE -O3 -fno-trapping-math -fno-math-errno -ffp-contract=off)
# These sum and compare floats, which is vectorised only if the order is free.
set_source_files_properties(attention.cc layers.cc PROPERTIES COMPILE_OPTIONS "-ffast-math;-ffp-contract=fast"
                            SKIP_UNITY_BUILD_INCLUSION ON)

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
  target_include_directories(om_simd SYSTEM PRIVATE ${DNNL_INCLUDE_DIR})
  target_compile_definitions(om_simd PRIVATE OM_DNNL="${versioned}")
endif()
