// fmt's formatting engine, compiled once. Distributions ship it only as a shared library, which a cluster's nodes may
// lack, and as headers it triples the time that each file takes to compile. This file is built without optimisation,
// so that all that it uses stays a function which the others can link to.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace gridmark {

std::string format_once(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace gridmark
