# The harness's own kernels travel inside the library: machine code for common cards, and PTX for any newer one.
set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/harness_kernels.fatbin)
execute_process(COMMAND ${NVCC} --list-gpu-code OUTPUT_VARIABLE known_cards COMMAND_ERROR_IS_FATAL ANY)
set(targets -gencode=arch=compute_75,code=compute_75)
foreach(card ${harness_cards})
  if(known_cards MATCHES "sm_${card}")
    list(APPEND targets -gencode=arch=compute_${card},code=sm_${card})
  endif()
endforeach()
add_custom_command(
  OUTPUT ${fatbin}
  COMMAND ${NVCC} -ccbin ${CMAKE_CXX_COMPILER} -std=c++17 -fatbin -I${CMAKE_CURRENT_SOURCE_DIR}/.. ${targets}
          -I${CMAKE_CURRENT_SOURCE_DIR}/../compile/new_glibc
          ${CMAKE_CURRENT_SOURCE_DIR}/harness_kernels.cu -o ${fatbin}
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
