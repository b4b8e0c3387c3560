#pragma once

#include <span>

#include "evidence/picture.h"
#include "report/template.h"

namespace gridmark {

/// One entry of what templates/pictures.html takes as `pictured`. Each picture becomes heat maps of the expected
/// values, the actual values and the errors, with axes, colour bars, and lines where two thread blocks meet. A picture
/// of one row shows its values as curves instead.
View pictures_view(const std::string& case_name, std::span<const Picture> pictures);

}  // namespace gridmark
