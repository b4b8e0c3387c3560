#pragma once

#include <map>
#include <span>

#include "cuda/compile/builder.h"
#include "cuda/protocol/calls.h"

namespace gridmark {

/// For each return address in a built program, its places as "path:line": first the innermost, and then the calls that
/// it is inlined in. This is slow.
std::vector<std::vector<std::string>> source_places(const Toolkit& toolkit, const Build& build,
                                                    std::span<const std::uint32_t> addresses);

/// Turns return addresses in a built program into a line of its own files, as the build's LineTable numbers them.
class LineFinder {
 public:
  LineFinder(Toolkit toolkit, Build build) : toolkit_(std::move(toolkit)), build_(std::move(build)) {}

  /// The line of the innermost frame that is in one of those files, or 0.
  int line_of(const CallStack& stack);

 private:
  void look_up(const std::vector<std::uint32_t>& addresses);

  Toolkit toolkit_;
  Build build_;
  std::map<std::uint32_t, int> lines_{{0, 0}};  ///< by return address; 0 for code from elsewhere
  int lookups_ = 0;
};

}  // namespace gridmark
