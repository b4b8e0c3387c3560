find_package(GTest REQUIRED)
include(GoogleTest)

# What the tests and the benchmarks share.
file(GLOB common CONFIGURE_DEPENDS common/*.cpp)
add_library(gridmark_test_support STATIC ${common})
gridmark_unite(gridmark_test_support)
target_include_directories(gridmark_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(gridmark_test_support PUBLIC GRIDMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           GRIDMARK_BUILD_DIR="${PROJECT_BINARY_DIR}" GRIDMARK_NVCC="${nvcc_path}")
target_compile_options(gridmark_test_support PUBLIC -O0)
target_link_libraries(gridmark_test_support PUBLIC gridmark_core GTest::gtest_main GTest::gmock)
add_dependencies(gridmark_test_support gridmark_runtime)

add_subdirectory(common/tools)
add_subdirectory(packaging)

# One program for each layer of grader/, named test_<layer>, from all of the .cpp files in and below its folder.
foreach(layer cuda lab judge score profile report course debug cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  add_executable(test_${layer} ${sources})
  gridmark_unite(test_${layer})
  set_target_properties(test_${layer} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(test_${layer} PRIVATE gridmark_test_support)
  add_dependencies(test_${layer} gridmark without_landlock red_hat_landlock mock_driver)
  gtest_discover_tests(test_${layer} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)
endforeach()

add_test(NAME slurm_cluster COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-slurm env GRIDMARK_TEST_SLURM=1
                                    $<TARGET_FILE:test_cli> --gtest_filter=Slurm.*)
set_tests_properties(slurm_cluster PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
add_test(NAME check_layers COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_layers_test.py)
add_test(NAME compare_counters COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/scripts/compare_counters_test.py)
