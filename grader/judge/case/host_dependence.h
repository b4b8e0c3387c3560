// An experiment that shows what host code does with the data that it reads. The code is run again, with no device, and
// some of the bytes that it reads are altered by a fixed rule. A byte that it only moves reaches the device as it did,
// or altered by that rule. Any other change in what it sends is a value that it has computed from the data.
#pragma once

#include <optional>
#include <set>

#include "cuda/server/recording.h"
#include "lab/element_type.h"

namespace gridmark {

/// Data is altered in words of eight bytes, which fall at random into this many parts.
constexpr unsigned kDataParts = 4;

/// What a download is known to hold.
struct Content {
  std::optional<ElementType> type;
  bool is_structure = false;  ///< indices such as row starts, which a zero would make long loops of
};

/// Alters one part of a download's words or, with no `part`, a random half of them. Integers only get smaller or zero,
/// so that an index stays valid. Floating-point numbers grow in size, so that the largest is a new one.
void alter(std::span<std::byte> data, std::size_t step, Content content, std::optional<unsigned> part);

struct Dependence {
  bool steers = false;  ///< it gave other commands, or ended at another place
  bool moves = false;
  std::set<std::size_t> computes;  ///< the steps that send a computed value

  bool any() const { return steers || moves || !computes.empty(); }
};

/// Compares a run on altered data with a plain one. Words in which `plain` and `plain_again` differ are left out, since
/// they change from run to run, as the host's own addresses do.
Dependence dependence_of(const Recording& plain, const Recording& altered, const Recording& plain_again);

}  // namespace gridmark
