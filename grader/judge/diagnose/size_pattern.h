#pragma once

#include <optional>

#include "lab/lab.h"

namespace gridmark {

struct SizePattern {
  std::string condition;  ///< "cols is not a multiple of 16"
  const char* advice;
};

/// The simple condition that every failing case meets and the fewest passing ones do, if it tells them apart well.
std::optional<SizePattern> size_pattern(const Lab& lab, const std::vector<Values>& failing,
                                        const std::vector<Values>& passing);

}  // namespace gridmark
