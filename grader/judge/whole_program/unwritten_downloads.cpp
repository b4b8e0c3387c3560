#include "judge/whole_program/unwritten_downloads.h"

#include <fmt/format.h>

#include <algorithm>

namespace gridmark {
namespace {

/// A shorter gap may be a struct's padding, unless it is the only one in more bytes than a struct usually has.
constexpr std::ptrdiff_t kShortestGap = 16;
constexpr std::size_t kLargestStruct = 64;

/// The first run of bytes without a value that is no padding, given their flags. A kernel's copy of a struct may have
/// brought unset members of any length.
std::span<const sim::u8> first_gap(std::span<const sim::u8> written) {
  const auto is_gap = [](sim::u8 flags) { return flags != sim::kHoldsValue; };
  const auto first = std::ranges::find_if(written, is_gap);
  for (auto begin = first; begin != written.end();) {
    const auto end = std::find(begin, written.end(), sim::kHoldsValue), next = std::find_if(end, written.end(), is_gap);
    const bool is_only = begin == first && next == written.end() && written.size() > kLargestStruct;
    if (std::count(begin, end, 0) >= std::min(kShortestGap, std::ssize(written)) || is_only) return {begin, end};
    begin = next;
  }
  return {};
}

}  // namespace

UnwrittenDownloads::UnwrittenDownloads(FindingLog& log, std::function<int()> line_of_call)
    : log_(log), line_of_call_(std::move(line_of_call)) {
  set_interest({sim::SharedReads::none, false});
}

void UnwrittenDownloads::on_command(const Command& command) {
  const auto* copy = std::get_if<call::Copy>(&command);
  is_download_ = copy != nullptr && copy->to.place == call::Place::host;
}

void UnwrittenDownloads::on_transfer(const sim::Region& region, sim::u64 offset, sim::u64 bytes,
                                     const std::byte* /*stored*/) {
  if (!is_download_ || region.zeroed || region.holds_values(offset, bytes)) return;
  const std::span<const sim::u8> gap = first_gap({&region.written[offset], bytes});
  if (gap.empty()) return;
  is_download_ = false;
  log_.add({FindingKind::uninitialized_read, SeverityRule::warning, line_of_call_(), 0, region.label.name}, 1, [&] {
    const std::ptrdiff_t start = gap.data() - region.written.data();
    return Wording{fmt::format("the host gets bytes {} to {} of {}, which nothing has written", start,
                               start + std::ssize(gap) - 1, region.describe()),
                   "here they read as NaN or -1, and on a GPU as anything: if the program uses them, check that the "
                   "launch succeeded, and that its grid is rounded up to cover the array"};
  });
}

}  // namespace gridmark
