#pragma once

#include "evidence/picture.h"
#include "report/template.h"

namespace gridmark {

/// The figures of one picture, for templates/pictures.html: heat maps of the expected values, the actual values and the
/// errors, with lines where two thread blocks meet. A picture of one row shows its values as curves instead.
View figure_views(const Picture& picture);

}  // namespace gridmark
