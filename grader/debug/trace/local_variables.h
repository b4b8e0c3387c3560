#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cuda/sim/variable_mark.h"
#include "debug/trace/listing.h"

namespace gridmark {

/// Follows the variables of one thread through one launch, and says how each line changes them. A variable in a
/// register has a mark after each assignment. One in local memory, such as an array or a struct, is compared after each
/// line.
class LocalVariables {
 public:
  /// Adds what the mark shows to `step`.
  void on_mark(const sim::VariableMark& mark, const sim::Warp& warp, unsigned lane, Step& step);
  /// Adds to `step` what has changed in local memory since the last call.
  void end_step(const sim::Warp& warp, unsigned lane, Step& step);

 private:
  /// A copy of a variable's bytes, and of which hold a value.
  struct InMemory {
    const sim::VariableMark* mark;
    std::vector<std::byte> bytes;
    std::vector<sim::u8> written;
  };

  static InMemory contents(const sim::VariableMark& mark, const sim::Warp& warp, unsigned lane);
  void add(const sim::VariableMark& mark, const ptx::ScalarPart& part, std::string value, Step& step);
  void add_changes(const InMemory* before, const InMemory& now, const sim::Warp& warp, unsigned lane, Step& step);

  std::map<Address, InMemory> in_memory_;
  std::map<sim::u64, std::string> last_values_;  ///< of variables in registers, by declaration
  std::set<sim::u64> introduced_;                ///< the declarations whose type has been shown
};

}  // namespace gridmark
