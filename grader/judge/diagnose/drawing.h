#pragma once

#include "evidence/picture.h"
#include "judge/diagnose/result_view.h"

namespace gridmark {

/// One picture or, of three dimensions, the first, the middle and the last of the planes that matter.
std::vector<Picture> draw(const ResultView& view);

}  // namespace gridmark
