cmake_minimum_required(VERSION 3.22)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pyproject.toml)
file(READ pyproject.toml pyproject)
string(REGEX MATCH "\nnvcc = .\"([^\"]+)" line "${pyproject}")
set(nvcc_wheels ${CMAKE_MATCH_1})
string(REGEX MATCH "\nversion = \"([^\"]+)" line "${pyproject}")
project(gridmark VERSION ${CMAKE_MATCH_1} LANGUAGES CXX)

option(GRIDMARK_WERROR "Treat compiler warnings as errors" OFF)
option(GRIDMARK_UNITY "Compile the files of each folder as one unit, which is far quicker" ON)
option(GRIDMARK_TESTS "Build the tests and benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The largest units take most of a gigabyte to compile, which a container with many cores may not have for each.
cmake_host_system_information(RESULT megabytes QUERY TOTAL_PHYSICAL_MEMORY)
math(EXPR compilers "${megabytes} / 1500 + 1")
set_property(GLOBAL APPEND PROPERTY JOB_POOLS compilers=${compilers})
set(CMAKE_JOB_POOL_COMPILE compilers)
# Unfused arithmetic keeps the simulator's results the same on every processor.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off $<$<BOOL:${GRIDMARK_WERROR}>:-Werror>)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)  # GCC sees an overflow inside fmt 9 that is not there

# Only the toolkit's headers are used: nothing of CUDA is linked.
find_program(NVCC nvcc HINTS /usr/local/cuda/bin PATH_SUFFIXES nvidia/cu13/bin REQUIRED)
file(REAL_PATH ${NVCC} nvcc_path)
# That may be a wrapper script, so nvcc is asked where it is.
execute_process(COMMAND ${nvcc_path} -ccbin ${CMAKE_CXX_COMPILER} --dryrun -E none.cu ERROR_VARIABLE nvcc_plan)
if(NOT nvcc_plan MATCHES "_HERE_=([^\n]+)")
  message(FATAL_ERROR "${NVCC} does not say where its toolkit is:\n${nvcc_plan}")
endif()
set(cuda_bin ${CMAKE_MATCH_1})
set(nvcc_path ${cuda_bin}/nvcc)
file(GLOB cuda_targets ${cuda_bin}/../targets/*/include)
find_path(CUDA_INCLUDE cuda_runtime_api.h HINTS ${cuda_bin}/../include ${cuda_targets} REQUIRED)
execute_process(COMMAND ${NVCC} --version OUTPUT_VARIABLE nvcc_banner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ".*, V([0-9.]+).*" "\\1" nvcc_version "${nvcc_banner}")
# The cards for which the GPU harness has machine code, as far as the toolkit knows them.
set(harness_cards 75 80 90 100 120)

# Static libraries, so that a binary built on one machine runs on a cluster's nodes.
# Each comes before those that it uses.
foreach(name absl_time absl_time_zone absl_strings absl_int128 absl_base absl_raw_logging_internal
             archive png csv seccomp utf8proc yaml-cpp bz2 lzma nettle z zstd)
  string(MAKE_C_IDENTIFIER ${name} variable)
  string(TOUPPER ${variable} variable)
  find_library(${variable} NAMES lib${name}.a ${name} REQUIRED)
  list(APPEND libraries ${${variable}})
endforeach()
list(APPEND libraries Threads::Threads ${CMAKE_DL_LIBS})
find_file(MUSTACHE_HEADER kainjow/mustache.hpp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
# Unused sections go, and with them the parts of libarchive that would need libxml2.
add_link_options(-static-libstdc++ -static-libgcc -Wl,--gc-sections)

# The build tree is laid out as an installation is, so the program finds its data from its own place.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gridmark)
set(data_folders labs rubrics reference student_template)
foreach(folder ${data_folders})
  file(RELATIVE_PATH target ${PROJECT_BINARY_DIR}/share/gridmark ${PROJECT_SOURCE_DIR}/${folder})
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/share/gridmark/${folder} SYMBOLIC)
endforeach()
# Every copy of the program carries these, which pip can build: the LGPL asks that it can be linked again, and another
# processor needs it. They hold no solution and no rubric.
set(source_parts CMakeLists.txt LICENSE pyproject.toml grader labs/oracle.h scripts/install-libraries scripts/setup.sh)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/share/gridmark/source)
foreach(part ${source_parts})
  set(link ${PROJECT_BINARY_DIR}/share/gridmark/source/${part})
  cmake_path(GET link PARENT_PATH link_folder)
  file(MAKE_DIRECTORY ${link_folder})
  file(RELATIVE_PATH target ${link_folder} ${PROJECT_SOURCE_DIR}/${part})
  file(CREATE_LINK ${target} ${link} SYMBOLIC)
endforeach()

# It also carries the notices of the libraries in it, where the system keeps them as Debian does.
set(licences ${PROJECT_BINARY_DIR}/share/gridmark/licences)
configure_file(LICENSE ${licences}/gridmark COPYONLY)
foreach(package libabsl-dev libarchive-dev libbz2-dev libcli11-dev libcsv-dev libfmt-dev libkainjow-mustache-dev
                liblzma-dev libpng-dev libseccomp-dev libutf8proc-dev libyaml-cpp-dev libzstd-dev nettle-dev
                nlohmann-json3-dev zlib1g-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    configure_file(/usr/share/doc/${package}/copyright ${licences}/${package} COPYONLY)
  endif()
endforeach()
foreach(licence Apache-2.0 GPL-3 LGPL-2.1 LGPL-3)
  if(EXISTS /usr/share/common-licenses/${licence})
    file(COPY /usr/share/common-licenses/${licence} DESTINATION ${licences})
  endif()
endforeach()

# Compiles a target's files as one unit, or with BY_FOLDER as one for each folder. Most of the time that a file takes, in
# the compiler and in clang-tidy, goes on the headers that they share. Clang's analyser looks into included files only
# if the unit's name has "UnifiedSource".
function(gridmark_unite target)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    set(group UnifiedSource)
    if(BY_FOLDER IN_LIST ARGN)
      cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE relative)
      cmake_path(GET relative PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER ${group}_${folder} group)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${GRIDMARK_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

add_subdirectory(grader)
# The program looks for lib/ and share/ beside its own folder, so these paths are fixed.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME staff)
install(TARGETS gridmark DESTINATION bin)
install(TARGETS gridmark_runtime DESTINATION lib/gridmark)
install(DIRECTORY ${licences} DESTINATION share/gridmark)
foreach(folder ${data_folders})
  install(DIRECTORY ${folder} DESTINATION share/gridmark OPTIONAL)  # the students' source lacks some
endforeach()
foreach(part ${source_parts})
  cmake_path(GET part PARENT_PATH folder)
  if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${part})
    install(DIRECTORY ${part} DESTINATION share/gridmark/source/${folder} USE_SOURCE_PERMISSIONS)
  else()
    install(FILES ${part} DESTINATION share/gridmark/source/${folder})
  endif()
endforeach()
if(EXISTS ${PROJECT_SOURCE_DIR}/packaging)  # the students' source has none
  add_subdirectory(packaging)
endif()

if(GRIDMARK_TESTS)
  # gridmark compiles the oracles itself. This target only puts them before the compiler's warnings and clang-tidy.
  file(GLOB oracles CONFIGURE_DEPENDS labs/*/oracle.cpp examples/course/labs/*/oracle.cpp
       labs/starter_course/labs/*/oracle.cpp grader/report/explanations/course/labs/*/oracle.cpp
       tests/courses/*/labs/*/oracle.cpp)
  add_library(gridmark_oracles OBJECT ${oracles})
  target_include_directories(gridmark_oracles PRIVATE labs)

  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
