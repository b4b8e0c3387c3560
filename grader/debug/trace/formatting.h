// Formats launches, values and findings for traces and reproductions.
#pragma once

#include <functional>
#include <string>

#include "cuda/sim/launch.h"
#include "debug/trace/array_types.h"
#include "evidence/evidence.h"
#include "lab/lab.h"

namespace gridmark {

/// "launch 2: product<<<(3, 2), (16, 16)>>>"
std::string launch_heading(int number, const sim::Launch& launch);

/// One line: "error[race] lines 9 and 12: ...".
std::string finding_line(const Finding& finding);

/// "14 of 65536 blocks", or "all 12 blocks".
std::string blocks_text(const SampleSize& sample);

/// Prints the simulator's memory, which is untyped, as numbers.
class ValueReader {
 public:
  /// The lab's arrays have known types. So have those in `own`, which may be null. Any other array is assumed to have
  /// the type of the lab's first result.
  explicit ValueReader(const Function& function, const ArrayTypes* own = nullptr);
  /// For a whole program. An array of no known type is taken for real numbers.
  explicit ValueReader(const ArrayTypes& own) : own_(&own) {}

  /// The size of one element of a region, given the width of an access to it.
  std::uint32_t element_bytes(const sim::Region& region, std::uint32_t width) const;
  /// Its extents, outermost first. A row of pitched memory includes its padding. Empty if they are unknown.
  std::vector<std::uint64_t> extents(const sim::Region& region) const;
  /// The element at this offset, as `--element` takes it.
  std::string element_text(const sim::Region& region, std::uint32_t offset, std::uint32_t width) const;
  /// "0.25", or "{0.25, 1}" for several numbers. `is_unknown` is asked about each number's range in `bytes`.
  std::string text(const sim::Region& region, const std::byte* bytes, std::uint32_t count,
                   const std::function<bool(sim::Span)>& is_unknown = {}) const;
  /// What a lane reads or writes in these bytes of the region. It is "(unknown)" where it depends on unsampled blocks.
  std::string accessed(const sim::Access& access, unsigned lane, std::uint32_t offset, std::uint32_t count) const;
  /// What these bytes hold now, or "(unwritten)".
  std::string held(const sim::Region& region, std::uint32_t offset, std::uint32_t count) const;

 private:
  std::optional<ElementType> known_type(const sim::Region& region) const;

  std::map<std::string, ElementType> types_;
  const ArrayTypes* own_;
  ElementType assumed_type_ = ElementType::float32;
};

}  // namespace gridmark
