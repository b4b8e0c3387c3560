#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace gridmark {

/// A date and time as a person or an LMS writes it. A time without an offset is in the course's own time zone.
struct Moment {
  std::chrono::sys_seconds clock;
  std::optional<std::chrono::minutes> offset;  ///< from UTC

  bool operator==(const Moment&) const = default;

  /// Positive if this moment is later than `other`. The offsets are applied only if both moments have one.
  std::chrono::seconds since(const Moment& other) const {
    return clock - other.clock - (offset && other.offset ? *offset - *other.offset : std::chrono::minutes(0));
  }
};

/// Nothing if there is no such date or time.
std::optional<Moment> make_moment(int year, int month, int day, int hour, int minute, int second);
/// Reads "2031-03-04 21:05", with optional seconds and offset, or ISO 8601. A date alone means the end of that day.
std::optional<Moment> parse_moment(const std::string& text);
/// Also reads what an LMS or a spreadsheet writes: "Mar 4, 2031 905 PM", "Dienstag, 4. März 2031, 21:05" or
/// "04.03.2031 21:05". Returns nothing if the month is not in English, German, French, Spanish, Italian, Portuguese or
/// Dutch, or if day and month could be swapped, as in "04/03/2031".
std::optional<Moment> parse_written_time(const std::string& text);
std::string to_text(const Moment& moment);

}  // namespace gridmark
