#include "support/datetime.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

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

/// The month, from 1, with a name that starts with `word`. 0 if no month or several months have such a name.
int month_of(const std::string& word) {
  if (word.size() < 3) return 0;
  const auto fits = [&](std::string_view names) { return contains(" " + std::string(names), " " + word); };
  if (std::ranges::count_if(kMonthNames, fits) != 1) return 0;
  return 1 + static_cast<int>(std::ranges::find_if(kMonthNames, fits) - kMonthNames.begin());
}

/// Splits `text` into words made of the characters that `belongs` accepts.
template <class Belongs>
std::vector<std::string> words_in(std::string text, Belongs belongs) {
  for (char& letter : text) letter = belongs(static_cast<unsigned char>(letter)) ? letter : ' ';
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  return words;
}

struct CalendarDay {
  int year = 0, month = 0, day = 0;
};

std::optional<CalendarDay> parse_day(const std::string& text) {
  std::vector<int> numbers;
  for (const std::string& digits : words_in(text, [](unsigned char byte) { return std::isdigit(byte) != 0; })) {
    if (digits.size() > 4 || digits.size() == 3) return std::nullopt;
    numbers.push_back(std::stoi(digits));
  }
  if (numbers.size() < 2 || numbers.size() > 3) return std::nullopt;
  const bool year_first = numbers.front() > 999;
  const int year = year_first ? numbers.front() : numbers.back();
  numbers.erase(year_first ? numbers.begin() : numbers.end() - 1);
  if (year < 1000 || std::ranges::max(numbers) > 31) return std::nullopt;
  if (numbers.size() == 1) {
    // The last match wins: "mar" also abbreviates Tuesday in several languages, and the weekday comes first.
    int month = 0;
    for (const std::string& word :
         words_in(text, [](unsigned char byte) { return byte >= 'a' && (byte <= 'z' || byte > 0x7f); })) {
      if (const int named = month_of(word)) month = named;
    }
    return CalendarDay{year, month, numbers[0]};
  }
  if (!year_first && (contains(text, ".") || numbers[0] > 12)) return CalendarDay{year, numbers[1], numbers[0]};
  if (year_first || numbers[1] > 12 || numbers[0] == numbers[1]) return CalendarDay{year, numbers[0], numbers[1]};
  return std::nullopt;
}

}  // namespace

std::optional<Moment> make_moment(int year, int month, int day, int hour, int minute, int second) {
  using std::chrono::seconds;
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok() || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  return Moment{std::chrono::sys_days(date) + seconds(3600 * hour + 60 * minute + second)};
}

std::optional<Moment> parse_moment(const std::string& text) {
  static const Regex kMoment(
      R"((\d{4})-(\d\d)-(\d\d)(?:[ T](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(?:(Z|UTC)|([+-])(\d\d):?(\d\d))?)");
  const auto parts = kMoment.match(text);
  if (!parts) return std::nullopt;
  const auto number = [&](int group, int otherwise = 0) {
    return (*parts)[group].empty() ? otherwise : std::stoi((*parts)[group]);
  };
  std::optional<Moment> moment = make_moment(number(1), number(2), number(3), number(4, 23), number(5, 59),
                                             number(6, (*parts)[4].empty() ? 59 : 0));
  if (moment && !((*parts)[7] + (*parts)[8]).empty()) {
    moment->offset = std::chrono::minutes(((*parts)[8] == "-" ? -1 : 1) * (60 * number(9) + number(10)));
  }
  return moment;
}

std::optional<Moment> parse_written_time(const std::string& text) {
  if (const std::optional<Moment> plain = parse_moment(text)) return plain;
  static const Regex kWritten(R"((.*)[ ,](\d\d?)[:_.h]?(\d\d)(?::(\d\d))? ?(?:([ap])\.? ?m\.?|uhr)? ?)");
  const auto parts = kWritten.match(replaced(replaced(lower_case(text), "\u202f", " "), "\u00a0", " "));
  const std::optional<CalendarDay> day = parts ? parse_day((*parts)[1]) : std::nullopt;
  if (!day) return std::nullopt;
  const std::string &seconds = (*parts)[4], &half = (*parts)[5];
  const int hour = std::stoi((*parts)[2]);
  return make_moment(day->year, day->month, day->day, half.empty() ? hour : hour % 12 + (half == "p" ? 12 : 0),
                     std::stoi((*parts)[3]), seconds.empty() ? 0 : std::stoi(seconds));
}

std::string to_text(const Moment& moment) {
  const auto day = std::chrono::floor<std::chrono::days>(moment.clock);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss time(moment.clock - day);
  const std::string text = fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}", static_cast<int>(date.year()),
                                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                                       time.hours().count(), time.minutes().count(), time.seconds().count());
  const auto minutes = std::chrono::abs(moment.offset.value_or(std::chrono::minutes(0))).count();
  return text + (moment.offset
                     ? fmt::format(" {}{:02}:{:02}", moment.offset->count() < 0 ? '-' : '+', minutes / 60, minutes % 60)
                     : "");
}

}  // namespace gridmark
