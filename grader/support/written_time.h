#pragma once

#include "support/datetime.h"

namespace gridmark {

/// A date and a time of day as an LMS or a spreadsheet writes them: "Mar 4, 2031 905 PM", "Dienstag, 4. März 2031,
/// 21:05", "04.03.2031 21:05", or as `parse_moment` reads them. Nothing if the month is not in English, German, French,
/// Spanish, Italian, Portuguese or Dutch, or if day and month could be swapped, as in "04/03/2031".
std::optional<Moment> parse_written_time(const std::string& text);

}  // namespace gridmark
