#pragma once

#include <optional>

#include "judge/submission/judge.h"
#include "profile/profile.h"
#include "score/result.h"

namespace gridmark {

/// The profile from which `check` takes its advice. Nothing unless the submission passed, and the rubric has a case
/// that is large or timed.
std::optional<Profile> profile_for_advice(const Judge& judge, const Source& source, const Result& result);

}  // namespace gridmark
