# The script `run` builds the real harness, with nvcc and cuBLAS, on the machine that has the GPU. This target only
# compiles its host code, so that the project's warnings and clang-tidy reach it.
add_library(kernel_bench_objects OBJECT allocation_cache.cpp labs.cpp main.cpp timing.cpp)
target_include_directories(kernel_bench_objects SYSTEM PRIVATE ${CUDA_INCLUDE})
if(EXISTS ${CUDA_INCLUDE}/cublas_v2.h)
  target_sources(kernel_bench_objects PRIVATE cublas_calls.cpp)
endif()
