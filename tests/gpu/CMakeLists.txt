gridmark_tests(gridmark::gpu)

target_sources(test_gpu PRIVATE ../cli/program.cpp)
add_dependencies(test_gpu gridmark)
