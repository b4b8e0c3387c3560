gridmark_tests(gridmark::repro)

target_sources(test_repro PRIVATE ../cli/program.cpp)
target_compile_definitions(test_repro PRIVATE GRIDMARK_NVCC="${nvcc_path}")
add_dependencies(test_repro gridmark without_landlock)
