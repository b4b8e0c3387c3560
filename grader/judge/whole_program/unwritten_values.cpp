#include "judge/whole_program/unwritten_values.h"

namespace gridmark {
namespace {

/// Besides the usual poison, which makes a NaN or -1, these make a zero and a large positive number of every type.
constexpr std::array<std::uint8_t, 2> kOtherPoisons{0, 0x4b};

}  // namespace

Agreement vary_unwritten_values(ProgramSimulator& program, const sim::WorkBound& bound) {
  Agreement agreement = Agreement::same;
  for (const std::uint8_t poison : kOtherPoisons) {
    const ProgramFacts facts =
        program.run({.code = Code::debug, .bound = bound, .twin_poison = poison, .checks = false});
    if (facts.twin == Agreement::different) return facts.twin;
    if (facts.twin == Agreement::undecided) agreement = facts.twin;
  }
  return agreement;
}

}  // namespace gridmark
