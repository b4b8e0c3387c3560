# Compiles text files into `target`, where embedded_file() finds them. The other arguments are globs under grader/.
function(gridmark_embed target)
  file(GLOB paths CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  foreach(path ${paths})
    file(READ ${path} text)
    string(APPEND lookups "  if (path == \"${path}\") return R\"embedded(${text})embedded\";\n")
  endforeach()
  file(CONFIGURE OUTPUT embedded_file.cpp @ONLY CONTENT [[
#include "support/embedded_file.h"
#include <stdexcept>
std::string gridmark::embedded_file(const std::string& path) {
@lookups@  throw std::logic_error(path + " is not embedded in the program");
}
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_file.cpp)
endfunction()
