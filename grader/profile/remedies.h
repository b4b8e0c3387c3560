#pragma once

#include "profile/advice.h"

namespace gridmark {

/// A piece of advice, and the counts that the kernel would have if it were followed.
struct Remedy {
  Advice advice;
  KernelProfile mended;
};

/// For what single lines waste.
std::vector<Remedy> line_remedies(const KernelProfile& kernel);
/// For a grid or a block that leaves much of the card idle.
std::vector<Remedy> launch_remedies(const KernelProfile& kernel, const CardModel& card);

}  // namespace gridmark
