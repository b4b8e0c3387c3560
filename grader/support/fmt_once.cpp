// Compiles fmt's formatting engine once for the whole program. Distributions ship the engine only as a shared library,
// which a cluster's nodes may lack, and using fmt as headers triples every file's compile time. This file is built
// without optimisation, so that the engine's inline functions are emitted and the other files can link to them.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace gridmark {

std::string format_once(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace gridmark
