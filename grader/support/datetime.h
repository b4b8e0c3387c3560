#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace gridmark {

/// A time as a person or an LMS writes it. Most give no zone, and are on the course's own clock.
struct Moment {
  std::chrono::sys_seconds clock;
  std::optional<std::chrono::minutes> offset;  ///< from UTC

  bool operator==(const Moment&) const = default;

  /// Positive if this is later. Zones count only if both have one.
  std::chrono::seconds since(const Moment& other) const {
    return clock - other.clock - (offset && other.offset ? *offset - *other.offset : std::chrono::minutes(0));
  }
};

/// Nothing if there is no such date or time.
std::optional<Moment> make_moment(int year, int month, int day, int hour, int minute, int second);
/// "2031-03-04 21:05", with optional seconds and zone, or the same in ISO 8601. A date alone is the end of that day.
std::optional<Moment> parse_moment(const std::string& text);
std::string to_text(const Moment& moment);

}  // namespace gridmark
