#pragma once

#include <string>

#include "score/result.h"

namespace gridmark {

/// The kind of change, as in "a barrier is missing".
const char* need_text(EditKind kind);

/// Where to look and what kind of change is needed, without the edit itself.
std::string hint_text(const Hint& hint);
/// The same with what proves it, or that none was found, for a result whose hint was sought.
std::string hint_text(const Result& result);

/// The edit, as the lines of a diff. It is for the staff.
std::string edit_text(const Hint& hint);

}  // namespace gridmark
