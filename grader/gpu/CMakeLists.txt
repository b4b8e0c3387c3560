# The harness's own kernels travel inside the library: machine code for common cards, and PTX for any newer one.
set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/harness_kernels.fatbin)
add_custom_command(
  OUTPUT ${fatbin}
  COMMAND ${NVCC} -std=c++17 -fatbin -I${CMAKE_CURRENT_SOURCE_DIR}/.. -gencode=arch=compute_75,code=sm_75
          -gencode=arch=compute_75,code=compute_75 -gencode=arch=compute_80,code=sm_80
          -gencode=arch=compute_90,code=sm_90 ${CMAKE_CURRENT_SOURCE_DIR}/harness_kernels.cu -o ${fatbin}
  DEPENDS harness_kernels.cu harness_kernels.h ../lab/random_values.h
  VERBATIM)
set_source_files_properties(harness.cpp PROPERTIES OBJECT_DEPENDS ${fatbin}
                            COMPILE_DEFINITIONS GRIDMARK_HARNESS_FATBIN="${fatbin}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gridmark_gpu STATIC ${sources} ${fatbin})
gridmark_unite(gridmark_gpu)
add_library(gridmark::gpu ALIAS gridmark_gpu)
target_include_directories(gridmark_gpu PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_include_directories(gridmark_gpu SYSTEM PUBLIC ${CUDA_INCLUDE})
target_link_libraries(gridmark_gpu PUBLIC gridmark::trial ${CMAKE_DL_LIBS})
