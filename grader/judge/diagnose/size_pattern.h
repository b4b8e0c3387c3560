#pragma once

#include <optional>

#include "lab/lab.h"

namespace gridmark {

struct SizePattern {
  std::string condition;  ///< "cols is not a multiple of 16"
  const char* advice;
};

/// Finds a simple condition on the sizes that every failing case meets, and at most a quarter of the passing cases.
std::optional<SizePattern> size_pattern(const Function& function, const std::vector<Values>& failing,
                                        const std::vector<Values>& passing);

}  // namespace gridmark
