#include "support/time_zone.h"

#include <absl/time/time.h>

#include "support/files.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {

struct TimeZone::Rules {
  absl::TimeZone zone;
};

TimeZone::TimeZone(const Rules& rules) : rules_(std::make_shared<Rules>(rules)) {}

std::optional<TimeZone> TimeZone::named(const std::string& name) {
  static const Regex kName(R"(UTC|[A-Za-z]+(?:/[\w+-]+)+)");
  Rules rules;
  if (!kName.match(name) || !absl::LoadTimeZone(name, &rules.zone)) return std::nullopt;
  return TimeZone(rules);
}

TimeZone TimeZone::fixed(std::chrono::minutes offset) {
  return TimeZone({absl::FixedTimeZone(static_cast<int>(60 * offset.count()))});
}

const std::vector<TimeZone>& TimeZone::all() {
  static const std::vector<TimeZone> zones = [] {
    const fs::path list = "/usr/share/zoneinfo/zone1970.tab";
    std::vector<TimeZone> found;
    for (const std::string& line : split(fs::exists(list) ? read_file(list) : "", '\n')) {
      const std::vector<std::string> fields = split(line, '\t');
      if (line.starts_with('#') || fields.size() < 3) continue;
      if (const std::optional<TimeZone> zone = named(fields[2])) found.push_back(*zone);
    }
    return found;
  }();
  return zones;
}

std::chrono::sys_seconds TimeZone::instant(const Moment& moment) const {
  if (moment.offset) return moment.clock - *moment.offset;
  const absl::CivilSecond shown = absl::CivilSecond(1970) + moment.clock.time_since_epoch().count();
  return std::chrono::sys_seconds(std::chrono::seconds(absl::ToUnixSeconds(rules_->zone.At(shown).pre)));
}

Moment TimeZone::local(std::chrono::sys_seconds instant) const {
  const std::chrono::minutes offset(rules_->zone.At(absl::FromUnixSeconds(instant.time_since_epoch().count())).offset /
                                    60);
  return {instant + offset, offset};
}

}  // namespace gridmark
