#pragma once

#include "evidence/finding.h"
#include "judge/diagnose/result_view.h"

namespace gridmark {

struct Shape {
  Symptom symptom = Symptom::none;
  std::string account;  ///< "the last 3 columns of c were never written"; may be empty
};

/// For a scene with at least one wrong element.
Shape shape_of(const ResultView& view, const AdjacentSteps& adjacent);

}  // namespace gridmark
