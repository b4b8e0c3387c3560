#include "support/datetime.h"

#include <fmt/format.h>

#include "support/regex.h"

namespace gridmark {

std::optional<Moment> make_moment(int year, int month, int day, int hour, int minute, int second) {
  using std::chrono::seconds;
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (!date.ok() || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  return Moment{std::chrono::sys_days(date) + seconds(3600 * hour + 60 * minute + second)};
}

std::optional<Moment> parse_moment(const std::string& text) {
  static const Pattern kMoment(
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
