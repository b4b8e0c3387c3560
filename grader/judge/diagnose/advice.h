#pragma once

#include "evidence/finding.h"

namespace gridmark {

/// A hint for the student, or null if the symptom has none. Hints mention no sizes, so they give no hidden case away.
const char* advice_for(Symptom symptom);

}  // namespace gridmark
