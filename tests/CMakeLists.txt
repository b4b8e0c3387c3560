find_package(GTest REQUIRED)
include(GoogleTest)

# What tests share: where things are, and one build cache.
add_library(gridmark_test_support INTERFACE)
target_include_directories(gridmark_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(gridmark_test_support INTERFACE GRIDMARK_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           GRIDMARK_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(gridmark_test_support INTERFACE GTest::gtest_main GTest::gmock)

# One program for each folder, named test_<folder>, from all of its .cpp files. The arguments are the stages it uses.
function(gridmark_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  gridmark_unite(test_${name})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE gridmark_test_support ${ARGN})
  add_dependencies(test_${name} gridmark_runtime)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file ${folders})
  cmake_path(GET list_file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
