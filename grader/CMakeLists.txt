# One library for each folder. A stage may use only the ones that it names.
function(gridmark_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(gridmark_${name} STATIC ${sources})
  add_library(gridmark::${name} ALIAS gridmark_${name})
  target_include_directories(gridmark_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(gridmark_${name} PUBLIC ${ARGN})
endfunction()

gridmark_stage(support fmt::fmt-header-only Threads::Threads ${NETTLE})
gridmark_stage(sandbox gridmark::support ${SECCOMP})
gridmark_stage(evidence gridmark::support nlohmann_json::nlohmann_json)
gridmark_stage(ptx gridmark::support)
gridmark_stage(executor gridmark::evidence gridmark::ptx gridmark::sandbox)
gridmark_stage(sim gridmark::executor)
gridmark_stage(lab gridmark::evidence ${YAML_CPP} ${CMAKE_DL_LIBS})
gridmark_stage(compile gridmark::evidence gridmark::sandbox)
gridmark_stage(trial gridmark::executor gridmark::lab gridmark::compile)
add_subdirectory(gpu)

target_include_directories(gridmark_lab PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(gridmark_compile PRIVATE GRIDMARK_NVCC="${nvcc_path}" GRIDMARK_CUDA_MAJOR=${cuda_major})
target_compile_options(gridmark_sim PRIVATE $<$<CONFIG:Release>:-O3> -fno-math-errno -fno-strict-aliasing)

# The thin runtime is linked into students' programs, not into gridmark. Its frame pointers give findings their line.
gridmark_stage(runtime)
target_include_directories(gridmark_runtime SYSTEM PRIVATE ${CUDA_INCLUDE})
target_compile_options(gridmark_runtime PRIVATE -g0 -fno-omit-frame-pointer -fno-optimize-sibling-calls
                       -fno-sanitize=all -ffunction-sections -Wno-deprecated-declarations)
set_target_properties(gridmark_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gridmark)
