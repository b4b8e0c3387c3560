# Other folders' tests, and the simulator's benchmarks, use this too.
add_library(gridmark_sim_harness STATIC harness/simulated_program.cpp harness/scenarios.cpp)
gridmark_unite(gridmark_sim_harness)
target_compile_options(gridmark_sim_harness PRIVATE -O0)
target_link_libraries(gridmark_sim_harness PUBLIC gridmark_test_support gridmark::sim gridmark::compile)
add_dependencies(gridmark_sim_harness gridmark_runtime)

gridmark_tests(gridmark_sim_harness)
