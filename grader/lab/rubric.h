// A rubric says which cases a submission runs, under which limits, and how they earn points. docs/rubrics.md has its
// keys.
#pragma once

#include "lab/difference.h"
#include "lab/lab.h"
#include "support/time_zone.h"

namespace gridmark {

/// What stands in place of a lab's random inputs. lab/readable_inputs.h has the last two.
enum class InputStyle : std::uint8_t { random, positions, digits };

constexpr auto enum_names(InputStyle /*tag*/) {
  return std::to_array<std::string_view>({"random", "positions", "digits"});
}

struct Case {
  std::string name, group;
  Values values;
  Values sim_values;  ///< the values in the simulator, where the rubric may ask for fewer steps
  std::string start;  ///< the name of the starting values; empty for the lab's usual ones
  bool hidden = false;
  bool large = false;            ///< runs whole only on a GPU; the simulator runs a sample of its blocks
  bool counted = false;          ///< a technique criterion reads its counters
  bool timed = false;            ///< a speed criterion reads its time
  bool oversized = false;        ///< more work than the limits were set for, so exceeding one proves no hang
  bool overlap_counted = false;  ///< a technique criterion reads how its copies overlap
  std::size_t function = 0;      ///< its place among the lab's
  InputStyle inputs = InputStyle::random;

  /// Whether exceeding this case's time limit on a GPU costs only speed points, instead of counting as a hang.
  bool may_be_too_slow() const { return large || timed || values != sim_values; }
};

inline const Function& function_of(const Lab& lab, const Case& c) { return lab.functions[c.function]; }

struct Limits {
  std::uint64_t million_instructions = 300;
  std::uint64_t calls = 2000000;
  int host_seconds = 10;
  int gpu_seconds = 15;
  int compile_seconds = 60;
  int hint_seconds = 10;
  std::uint64_t host_memory_mb = 4096;
  std::uint64_t device_memory_mb = 4096;
  std::uint64_t output_mb = 64;
  std::uint64_t kept_output_bytes = 4096;  ///< how much of what a case prints is kept
};

enum class CriterionKind : std::uint8_t { correctness, safety, technique, speed };

constexpr auto enum_names(CriterionKind /*tag*/) {
  return std::to_array<std::string_view>({"correctness", "safety", "technique", "speed"});
}

enum class Measure : std::uint8_t {
  loads_per_point,
  stores_per_point,
  load_waste,
  store_waste,
  bank_conflicts,
  texture_share,
  on_chip_reads_per_point,
  launches,
  extra_memory,
  constant_share,
  global_atomics_per_point,
  shared_atomics_per_point,
  tensor_share,
  library_share,
  overlap,
  speedup_over_reference,
  speedup_over_baseline,
};

constexpr auto enum_names(Measure /*tag*/) {
  return std::to_array<std::string_view>({"loads_per_point", "stores_per_point", "load_waste", "store_waste",
                                          "bank_conflicts", "texture_share", "on_chip_reads_per_point", "launches",
                                          "extra_memory", "constant_share", "global_atomics_per_point",
                                          "shared_atomics_per_point", "tensor_share", "library_share", "overlap",
                                          "speedup_over_reference", "speedup_over_baseline"});
}
constexpr bool is_speed(Measure measure) {
  return measure == Measure::speedup_over_reference || measure == Measure::speedup_over_baseline;
}

/// Credit is 0 at the value `zero`, 1 at the value `full`, and linear in between. Either value may be the larger.
struct Requirement {
  Measure measure = Measure::loads_per_point;
  double full = 0, zero = 0;
  std::string hint;  ///< shown in place of the criterion's, if this is its least met requirement
};

struct Criterion {
  std::string id, title, hint;
  CriterionKind kind = CriterionKind::correctness;
  double points = 0;
  bool extra = false;                     ///< counts towards the score but not the maximum
  std::vector<std::size_t> cases;         ///< indices into the rubric's cases, which share the points equally
  std::vector<Requirement> requirements;  ///< a case gets the lowest credit of these
  /// For technique at a large size: the small case whose results must be right, since a sample cannot prove that, and
  /// which is measured instead if the sample cannot be counted.
  std::optional<std::size_t> stand_in;
};

struct LatePolicy {
  Moment due;
  double percent_per_day = 0, most_percent = 100;
  int grace_minutes = 0;
  std::optional<TimeZone> zone;    ///< the course's time zone
  std::optional<int> assume_days;  ///< the days to count for work that is marked late but has no known time
};

/// What students are told about a hidden case: only whether it passed, also the kinds of its errors, or everything.
enum class HiddenFeedback : std::uint8_t { status, kinds, everything };

constexpr auto enum_names(HiddenFeedback /*tag*/) {
  return std::to_array<std::string_view>({"status", "kinds", "everything"});
}

struct Rubric {
  fs::path file;
  int architecture = 80;
  std::uint64_t seed = 1;
  Tolerance tolerance;
  Limits limits;
  std::vector<Case> cases;  ///< smallest first
  std::vector<Criterion> criteria;
  HiddenFeedback hidden_feedback = HiddenFeedback::kinds;
  bool gives_hints = true;   ///< to students; the staff get them in any case
  double manual_points = 0;  ///< points that the staff award by hand, on top of the criteria's
  std::optional<LatePolicy> late;
};

/// These throw SetupError.
Rubric load_rubric(const fs::path& file, const Lab& lab);
std::string lab_of_rubric(const fs::path& file);

}  // namespace gridmark
