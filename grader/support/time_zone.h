#pragma once

#include <memory>
#include <vector>

#include "support/datetime.h"

namespace gridmark {

/// A time zone, with its rules for summer time, from the system's time zone database.
class TimeZone {
 public:
  /// As in "Europe/Berlin", or "UTC". Abbreviations are refused, since "EST" has no summer time.
  static std::optional<TimeZone> named(const std::string& name);
  static TimeZone fixed(std::chrono::minutes offset);
  /// Every zone that the database lists in zone1970.tab. Empty if the system has no database.
  static const std::vector<TimeZone>& all();

  /// Reads a moment without an offset as local time. In the hour that repeats in autumn, returns the earlier instant.
  std::chrono::sys_seconds instant(const Moment& moment) const;
  /// The local time at an instant, with its offset from UTC.
  Moment local(std::chrono::sys_seconds instant) const;

 private:
  struct Rules;
  explicit TimeZone(const Rules& rules);

  std::shared_ptr<const Rules> rules_;
};

}  // namespace gridmark
