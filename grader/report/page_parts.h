// Small values that all pages need.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/finding.h"
#include "report/template.h"

namespace gridmark {

/// "338,688", or "4.31 billion".
std::string readable_number(std::uint64_t number);
/// "1 sector", or "67.1 million sectors".
std::string readable_count(std::uint64_t count, std::string_view noun);

/// The length of a bar, from 0 to 100. It is 0 if `whole` is.
double percent_of(double part, double whole);

/// "2 errors and 1 warning", or "no errors".
std::string findings_count_text(const std::vector<Finding>& findings);

/// With a capital letter and a full stop. `phrase` must start with a word of gridmark's own, and not with a name.
std::string as_sentence(std::string phrase);

/// Adds a link to the page's templates/nav.html.
void add_section(View& page, const std::string& id, const std::string& name);

}  // namespace gridmark
