#include "judge/case/library_rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cuda/compile/line_finder.h"
#include "cuda/ptx/library.h"
#include "evidence/finding_log.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// These kernels do no more than cudaMemset does. The libraries use them to make and destroy a vector's elements, and
/// to ask which architecture the program was built for.
bool is_no_algorithm(const std::string& symbol) {
  static constexpr std::array kParts{"11EmptyKernel",
                                     "20__uninitialized_fill7functor",
                                     "6__fill7functor",
                                     "17__return_constant",
                                     "24construct1_via_allocator",
                                     "24construct2_via_allocator",
                                     "21destroy_via_allocator",
                                     "5gozer"};
  return std::ranges::any_of(kParts, [&](const char* part) { return contains(symbol, part); });
}

/// Each library calls the other, so the one that the student called is that of the outermost frame in either. Returns
/// nothing if the stack does not reach that far.
std::optional<Library> look_up_library(const Toolkit& toolkit, const Build& build, const CallStack& stack) {
  std::optional<Library> outermost, called;
  for (const auto& frame : source_places(toolkit, build, {stack.begin(), std::ranges::find(stack, 0U)})) {
    for (const std::string& place : frame) {
      if (ptx::is_library_path(place)) {
        const std::string_view below_include = std::string_view(place).substr(place.rfind("/include/"));
        if (contains(below_include, "/thrust/")) outermost = Library::thrust;
        if (contains(below_include, "/cub/")) outermost = Library::cub;
      } else if (contains(place, "/" + build.source_name + ":")) {
        called = outermost;
      }
    }
  }
  return called;
}

/// Every case of a submission makes the same calls, and a look-up is slow.
std::optional<Library> called_library(const Toolkit& toolkit, const Build& build, const CallStack& stack) {
  thread_local fs::path program;
  thread_local std::map<CallStack, std::optional<Library>> known;
  if (std::exchange(program, build.program()) != build.program()) known.clear();
  if (!known.contains(stack)) known[stack] = look_up_library(toolkit, build, stack);
  return known[stack];
}

}  // namespace

void check_library_use(const Assignment& assignment, const Build& build, const ptx::Function& kernel,
                       const CallStack& stack) {
  const std::set<Library>& allowed = assignment.lab.libraries;
  if (allowed.size() == all_names<Library>().size() || !ptx::is_library_kernel(kernel) || is_no_algorithm(kernel.name))
    return;
  const std::optional<Library> called = called_library(assignment.toolkit, build, stack);
  if (called ? allowed.contains(*called) : !allowed.empty()) return;
  const auto title = [](Library library) { return library == Library::thrust ? "Thrust" : "CUB"; };
  throw Stopped(
      FindingKind::forbidden, 0,
      {fmt::format("it runs an algorithm of {}", called ? title(*called) : "Thrust or CUB"),
       allowed.empty() ? "the lab asks for kernels of your own; those may use CUB's collectives of blocks and "
                         "warps, and a thrust::device_vector may hold their data"
                       : fmt::format("the lab allows only the algorithms of {}", title(*allowed.begin()))});
}

}  // namespace gridmark
