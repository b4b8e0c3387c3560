#pragma once

#include <memory>
#include <vector>

#include "support/datetime.h"

namespace gridmark {

/// The rules of one place's clocks, from the system's time zone database.
class TimeZone {
 public:
  /// As in "Europe/Berlin", or "UTC". Abbreviations are refused, since "EST" has no summer time.
  static std::optional<TimeZone> named(const std::string& name);
  static TimeZone fixed(std::chrono::minutes offset);
  /// One for each region whose clocks have their own history. Empty if the system has no database.
  static const std::vector<TimeZone>& all();

  /// A time without an offset is on this zone's clocks. If they show it twice, this is the first time.
  std::chrono::sys_seconds instant(const Moment& moment) const;
  /// What the clocks show at an instant, with their offset.
  Moment local(std::chrono::sys_seconds instant) const;

 private:
  struct Rules;
  explicit TimeZone(const Rules& rules);

  std::shared_ptr<const Rules> rules_;
};

}  // namespace gridmark
