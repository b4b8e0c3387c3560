gridmark_tests(gridmark::evidence gridmark::sandbox gridmark::intake gridmark::handout)

add_executable(without_landlock tools/without_landlock.cpp)
target_link_libraries(without_landlock PRIVATE ${SECCOMP})
add_library(red_hat_landlock MODULE tools/red_hat_landlock.cpp)
target_link_libraries(red_hat_landlock PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(without_landlock red_hat_landlock PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/grader
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_library(mock_driver MODULE tools/mock_driver.cpp)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mock-driver)
add_dependencies(test_cli gridmark without_landlock red_hat_landlock mock_driver)

add_test(NAME slurm_cluster COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-slurm env GRIDMARK_TEST_SLURM=1
                                    $<TARGET_FILE:test_cli> --gtest_filter=Slurm.*)
set_tests_properties(slurm_cluster PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
