#include "report/page_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "support/text.h"

namespace gridmark {

std::string readable_number(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  if (number < 1000000) return fmt::format("{},{:03}", number / 1000, number % 1000);
  auto value = static_cast<double>(number) / 1e6;
  for (const char* unit : {"million", "billion", "trillion"}) {
    if (value < 999.5) return fmt::format("{:.3g} {}", value, unit);
    value /= 1000;
  }
  return fmt::format("{:.3g}", static_cast<double>(number));
}

std::string readable_count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", readable_number(count), noun, count == 1 ? "" : "s");
}

double percent_of(double part, double whole) { return whole > 0 ? std::clamp(100 * part / whole, 0.0, 100.0) : 0; }

std::string findings_count_text(const std::vector<Finding>& findings) {
  const auto errors = std::ranges::count(findings, Severity::error, &Finding::severity);
  const auto warnings = std::ranges::count(findings, Severity::warning, &Finding::severity);
  return (errors == 0 ? "no errors" : counted(errors, "error")) +
         (warnings == 0 ? "" : " and " + counted(warnings, "warning"));
}

std::string as_sentence(std::string phrase) {
  while (phrase.ends_with('\n')) phrase.pop_back();
  if (phrase.empty()) return phrase;
  phrase[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(phrase[0])));
  return phrase + ".";
}

void add_section(View& page, const std::string& id, const std::string& name) {
  page["sections"].push_back({{"id", id}, {"name", name}});
}

}  // namespace gridmark
