# One library for each folder. A stage may use only the ones that it names.
function(gridmark_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(gridmark_${name} STATIC ${sources})
  gridmark_unite(gridmark_${name})
  add_library(gridmark::${name} ALIAS gridmark_${name})
  target_include_directories(gridmark_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(gridmark_${name} PUBLIC ${ARGN})
endfunction()

gridmark_stage(support Threads::Threads ${time_libraries} ${NETTLE} ${UTF8PROC})
gridmark_stage(sandbox gridmark::support ${SECCOMP})
gridmark_stage(evidence gridmark::support nlohmann_json::nlohmann_json)
gridmark_stage(ptx gridmark::support)
gridmark_stage(executor gridmark::evidence gridmark::ptx gridmark::sandbox)
gridmark_stage(sim gridmark::executor)
gridmark_stage(lab gridmark::evidence ${YAML_CPP} ${CMAKE_DL_LIBS})
gridmark_stage(compile gridmark::evidence gridmark::sandbox)
gridmark_stage(trial gridmark::executor gridmark::lab gridmark::compile)
gridmark_stage(diagnose gridmark::lab)
gridmark_stage(simulate gridmark::diagnose gridmark::trial gridmark::sim)
add_subdirectory(gpu)
gridmark_stage(worker gridmark::simulate gridmark::gpu)
gridmark_stage(examine gridmark::worker)
gridmark_stage(score gridmark::diagnose)
gridmark_stage(report gridmark::score ${PNG} ${Z})
gridmark_stage(people gridmark::support ${CSV})
gridmark_stage(intake gridmark::people gridmark::compile gridmark::lab ${archive_libraries})
gridmark_stage(term gridmark::people gridmark::report)
gridmark_stage(batch gridmark::examine gridmark::intake gridmark::term)
gridmark_stage(handout gridmark::examine gridmark::report)
gridmark_stage(lms gridmark::handout gridmark::batch ${archive_libraries})
gridmark_stage(similarity)
gridmark_stage(yardstick gridmark::report)
gridmark_stage(trace gridmark::examine)
gridmark_stage(repro gridmark::trace gridmark::report)
include(repro/embed.cmake)
gridmark_stage(cli gridmark::repro gridmark::batch gridmark::lms gridmark::similarity gridmark::yardstick CLI11::CLI11)

add_executable(gridmark cli/main.cpp old_glibc.cpp)
target_link_libraries(gridmark PRIVATE gridmark::cli)
add_dependencies(gridmark gridmark_runtime)
target_compile_definitions(gridmark_cli PRIVATE GRIDMARK_VERSION="${PROJECT_VERSION}")

target_include_directories(gridmark_support SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(support/fmt_once.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_include_directories(gridmark_lab PRIVATE ${PROJECT_SOURCE_DIR})
# A wheel or a package does not keep the place of the nvcc that built it.
list(JOIN harness_cards , cards)
target_compile_definitions(gridmark_compile PRIVATE
                           GRIDMARK_BUILD_NVCC="$<$<NOT:$<BOOL:${SKBUILD}>>:${nvcc_path}>"
                           GRIDMARK_BUILD_NVCC_VERSION="${nvcc_version}" GRIDMARK_HARNESS_CARDS=${cards}
                           GRIDMARK_NVCC_WHEELS="${nvcc_wheels}")
target_compile_options(gridmark_sim PRIVATE $<$<CONFIG:Release>:-O3> -fno-math-errno -fno-strict-aliasing)
# scripts/sanitize optimises only where its tests spend their time; sanitised code is slow to optimise.
foreach(stage ptx sim)
  target_compile_options(gridmark_${stage} PRIVATE $<$<CONFIG:Sanitize>:-O1>)
endforeach()

# The thin runtime is linked into students' programs, not into gridmark. Its frame pointers give findings their line.
gridmark_stage(runtime)
target_include_directories(gridmark_runtime SYSTEM PRIVATE ${CUDA_INCLUDE})
# gridmark compiles it again, with the same flags, for other compilers than this build's.
file(STRINGS runtime/compiler-flags.txt runtime_flags)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runtime/compiler-flags.txt)
target_compile_options(gridmark_runtime PRIVATE ${runtime_flags} -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
set_target_properties(gridmark_runtime PROPERTIES CXX_STANDARD 17
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gridmark)
