#include "support/written_time.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "support/editing.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr auto kMonthNames = std::to_array<std::string_view>({
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz marz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
});

/// The one month that has a name which starts with this word, or 0.
int month_of(const std::string& word) {
  if (word.size() < 3) return 0;
  const auto fits = [&](std::string_view names) { return contains(" " + std::string(names), " " + word); };
  if (std::ranges::count_if(kMonthNames, fits) != 1) return 0;
  return 1 + static_cast<int>(std::ranges::find_if(kMonthNames, fits) - kMonthNames.begin());
}

/// The runs of characters that `belongs` accepts.
template <class Belongs>
std::vector<std::string> runs_of(std::string text, Belongs belongs) {
  for (char& letter : text) letter = belongs(static_cast<unsigned char>(letter)) ? letter : ' ';
  std::vector<std::string> runs = split(text, ' ');
  std::erase(runs, "");
  return runs;
}

struct CalendarDay {
  int year = 0, month = 0, day = 0;
};

std::optional<CalendarDay> parse_day(const std::string& text) {
  std::vector<int> numbers;
  for (const std::string& digits : runs_of(text, [](unsigned char byte) { return std::isdigit(byte) != 0; })) {
    if (digits.size() > 4 || digits.size() == 3) return std::nullopt;
    numbers.push_back(std::stoi(digits));
  }
  if (numbers.size() < 2 || numbers.size() > 3) return std::nullopt;
  const bool year_first = numbers.front() > 999;
  const int year = year_first ? numbers.front() : numbers.back();
  numbers.erase(year_first ? numbers.begin() : numbers.end() - 1);
  if (year < 1000 || std::ranges::max(numbers) > 31) return std::nullopt;
  if (numbers.size() == 1) {
    // A weekday comes before the month, and "mar" can be either.
    int month = 0;
    for (const std::string& word :
         runs_of(text, [](unsigned char byte) { return byte >= 'a' && (byte <= 'z' || byte > 0x7f); })) {
      if (const int named = month_of(word)) month = named;
    }
    return CalendarDay{year, month, numbers[0]};
  }
  if (!year_first && (contains(text, ".") || numbers[0] > 12)) return CalendarDay{year, numbers[1], numbers[0]};
  if (year_first || numbers[1] > 12 || numbers[0] == numbers[1]) return CalendarDay{year, numbers[0], numbers[1]};
  return std::nullopt;
}

}  // namespace

std::optional<Moment> parse_written_time(const std::string& text) {
  if (const std::optional<Moment> plain = parse_moment(text)) return plain;
  static const Pattern kWritten(R"((.*)[ ,](\d\d?)[:_.h]?(\d\d)(?::(\d\d))? ?(?:([ap])\.? ?m\.?|uhr)? ?)");
  const auto parts = kWritten.match(replaced(replaced(lower_case(text), "\u202f", " "), "\u00a0", " "));
  const std::optional<CalendarDay> day = parts ? parse_day((*parts)[1]) : std::nullopt;
  if (!day) return std::nullopt;
  const std::string &seconds = (*parts)[4], &half = (*parts)[5];
  const int hour = std::stoi((*parts)[2]);
  return make_moment(day->year, day->month, day->day, half.empty() ? hour : hour % 12 + (half == "p" ? 12 : 0),
                     std::stoi((*parts)[3]), seconds.empty() ? 0 : std::stoi(seconds));
}

}  // namespace gridmark
