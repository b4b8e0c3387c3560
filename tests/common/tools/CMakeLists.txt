# Stand-ins for other kernels and drivers than this machine has.
add_executable(without_landlock without_landlock.cpp)
target_link_libraries(without_landlock PRIVATE ${SECCOMP})
add_library(red_hat_landlock MODULE red_hat_landlock.cpp)
target_link_libraries(red_hat_landlock PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(without_landlock red_hat_landlock PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/grader
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_library(mock_driver MODULE mock_driver.cpp)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mock-driver)
