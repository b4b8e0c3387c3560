#pragma once

#include <optional>
#include <string>

#include "evidence/finding.h"
#include "judge/diagnose/result_view.h"

namespace gridmark {

struct Shape {
  Symptom symptom = Symptom::none;
  std::string description;  ///< "the last 3 columns of c were never written"; may be empty
};

/// `view` must have at least one wrong element.
Shape shape_of(const ResultView& view, const AdjacentSteps& adjacent);

/// The part of `shape_of` that explains elements which were never written. Nothing if there are no such elements.
std::optional<Shape> coverage_shape(const ResultView& view);

/// A hint for the student, or null if the symptom has none. Hints mention no sizes, so they give no hidden case away.
const char* advice_for(Symptom symptom);

}  // namespace gridmark
