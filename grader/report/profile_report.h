// A profile as text, as JSON and as a page.
#pragma once

#include <string>

#include "cuda/compile/source.h"
#include "profile/profile.h"
#include "report/template.h"

namespace gridmark {

/// `file_name` is how the main file is shown.
std::string profile_text(const Profile& profile, const std::string& file_name, const Source& source);
std::string profile_json(const Profile& profile, const Source& source);
std::string profile_page(const Profile& profile, const std::string& title, const Source& source);

/// What a passing check ends with: the most useful piece of advice, or the estimate if there is none.
std::string closing_advice(const Profile& profile, const std::string& file_name, const Source& source);
/// What templates/advice.html takes, for each piece.
View advice_view(const Advice& advice, const Profile& profile, const Source& source);

}  // namespace gridmark
