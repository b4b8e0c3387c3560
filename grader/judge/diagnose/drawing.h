#pragma once

#include "evidence/picture.h"
#include "judge/diagnose/result_view.h"

namespace gridmark {

/// Draws the array. Of a 3D array, draws the first, middle and last wrong plane, or the middle plane if none is wrong.
std::vector<Picture> draw(const ResultView& view);

}  // namespace gridmark
