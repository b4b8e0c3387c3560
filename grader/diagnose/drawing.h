#pragma once

#include "diagnose/scene.h"
#include "evidence/picture.h"

namespace gridmark {

/// One picture or, of three dimensions, the first, the middle and the last of the planes that matter.
std::vector<Picture> draw(const Scene& scene);

}  // namespace gridmark
