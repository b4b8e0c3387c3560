#pragma once

#include "evidence/finding.h"

namespace gridmark {

/// Help that points the way. It has no sizes in it, so it may be shown for a hidden case. Null if the symptom says
/// nothing.
const char* advice_for(Symptom symptom);

}  // namespace gridmark
