#pragma once

#include "evidence/picture.h"
#include "report/html.h"

namespace gridmark {

/// Maps of the expected values, the actual ones and the errors, under the seams between blocks. Curves for one row.
Html picture_figure(const Picture& picture);

/// How to read them.
Html picture_key();

}  // namespace gridmark
