# gridmark's own code, as three libraries and the program. layers.txt says which folder may include which.
file(GLOB_RECURSE core CONFIGURE_DEPENDS *.cpp)
list(FILTER core EXCLUDE REGEX "/grader/(cuda/(client|sim)/|cli/(main|old_glibc)\\.cpp$)|/oracle\\.cpp$")
file(GLOB_RECURSE simulator CONFIGURE_DEPENDS cuda/sim/*.cpp)
file(GLOB client CONFIGURE_DEPENDS cuda/client/*.cpp)
add_library(gridmark_core STATIC ${core})
add_library(gridmark_sim OBJECT ${simulator})
add_library(gridmark_runtime STATIC ${client})
add_executable(gridmark cli/main.cpp cli/old_glibc.cpp)

foreach(library gridmark_core gridmark_sim gridmark_runtime)
  target_include_directories(${library} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(${library} SYSTEM PUBLIC ${CUDA_INCLUDE} $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
endforeach()
gridmark_unite(gridmark_core BY_FOLDER)
gridmark_unite(gridmark_sim)
gridmark_unite(gridmark_runtime)
target_link_libraries(gridmark_core PRIVATE gridmark_sim CLI11::CLI11 PUBLIC nlohmann_json::nlohmann_json ${libraries})
target_link_libraries(gridmark PRIVATE gridmark_core)
add_dependencies(gridmark gridmark_runtime)

target_include_directories(gridmark_core PUBLIC ${PROJECT_SOURCE_DIR})
set_source_files_properties(support/fmt_once.cpp PROPERTIES COMPILE_OPTIONS -O0)
list(JOIN harness_cards , cards)
set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/harness_kernels.fatbin)
# A wheel or a package does not keep the place of the nvcc that built it.
target_compile_definitions(gridmark_core PRIVATE GRIDMARK_BUILD_NVCC="$<$<NOT:$<BOOL:${SKBUILD}>>:${nvcc_path}>"
                           GRIDMARK_BUILD_NVCC_VERSION="${nvcc_version}" GRIDMARK_NVCC_WHEELS="${nvcc_wheels}"
                           GRIDMARK_VERSION="${PROJECT_VERSION}" GRIDMARK_HARNESS_CARDS=${cards})
target_compile_options(gridmark_sim PRIVATE $<$<CONFIG:Release>:-O3> -fno-math-errno -fno-strict-aliasing)
include(support/embed.cmake)
gridmark_embed(gridmark_core report/templates/* debug/repro/driver/*
               lab/arguments.h lab/array.h lab/basic_problem.h lab/difference.h lab/element_type.h lab/expression.h
               lab/inputs.h lab/oracle_view.h lab/random_values.h)

# The timing harness's kernels are inside the program: machine code for common cards, and PTX for any newer one.
execute_process(COMMAND ${NVCC} --list-gpu-code OUTPUT_VARIABLE known_cards COMMAND_ERROR_IS_FATAL ANY)
set(targets -gencode=arch=compute_75,code=compute_75)
foreach(card ${harness_cards})
  if(known_cards MATCHES "sm_${card}")
    list(APPEND targets -gencode=arch=compute_${card},code=sm_${card})
  endif()
endforeach()
add_custom_command(OUTPUT ${fatbin} VERBATIM WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                   COMMAND ${NVCC} -ccbin ${CMAKE_CXX_COMPILER} -std=c++17 -fatbin -I. -Icuda/compile/new_glibc ${targets}
                           judge/timing/harness_kernels.cu -o ${fatbin}
                   DEPENDS judge/timing/harness_kernels.cu judge/timing/harness_kernels.h lab/element_type.h
                           lab/random_values.h)
set_source_files_properties(judge/timing/harness.cpp PROPERTIES OBJECT_DEPENDS ${fatbin}
                            COMPILE_DEFINITIONS GRIDMARK_HARNESS_FATBIN="${fatbin}")

# The client is linked into the programs that gridmark runs. gridmark compiles it again, with the same flags, for other
# compilers than this build's. Its frame pointers give findings their line.
file(STRINGS cuda/client/compiler-flags.txt client_flags)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cuda/client/compiler-flags.txt)
target_compile_options(gridmark_runtime PRIVATE ${client_flags} -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
set_target_properties(gridmark_runtime PROPERTIES CXX_STANDARD 17 ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gridmark)
