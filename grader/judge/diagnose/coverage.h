#pragma once

#include <optional>

#include "judge/diagnose/shape.h"

namespace gridmark {

/// What the elements that should have changed, and did not, say about the grid. Nothing if there are none.
std::optional<Shape> coverage_shape(const ResultView& view);

/// "column", "row" or "plane"; "element" in an array of one dimension.
const char* axis_noun(const ResultView& view, int axis);

}  // namespace gridmark
