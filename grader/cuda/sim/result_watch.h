// Watches a kernel run for results that tell their thread nothing new: those that are always zero, as `t - t` is, and
// those that always equal a value that the thread had before, as a load of its own store to shared memory does.
//
// Each result is compared with a few earlier values, and nearly all differ from those the first time. Their probes do
// nothing from then on.
#pragma once

#include <optional>

#include "cuda/sim/dataflow.h"

namespace gridmark::sim {

/// A register just after a Step has written it or, if it is a source, just before the Step reads it.
struct RegisterAt {
  u32 step = 0, slot = 0;
  bool is_source = false;

  auto operator<=>(const RegisterAt&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

class ProbedProgram;

class ResultWatch {
 public:
  ResultWatch(const Program& program, const Dataflow& dataflow);

  /// The probes refer to this object. In a program that follows unknown values, `unknown` gives for each register the
  /// predicate that holds its unknown lanes, which hold random values. Those count unless a launch has run on known
  /// values alone, since the few known ones of any other launch may all lie on a border, where much work changes
  /// nothing.
  void add_probes(u32 step, ProbedProgram& probed, const std::map<u32, u32>* unknown = nullptr);

  bool varied(RegisterAt result) const;
  /// Whether it was computed from values that varied, and yet was always zero.
  bool vanished(RegisterAt result) const;
  /// The earlier value that it always equalled, if it varied.
  std::optional<RegisterAt> original_of(RegisterAt result) const;

 private:
  struct Point {
    RegisterAt place;
    Width width = Width::word;
    std::vector<const Point*> sources;  ///< if it is computed from registers alone
    std::vector<Point*> equals;         ///< the earlier values from which it has not yet differed
    u32 watchers = 0;                   ///< the points that have this one in `equals`
    std::optional<u64> first;
    bool is_data = false;  ///< it is a result that may depend on a load
    bool varied = false;
    bool ran_on_known_values = false;  ///< in a launch that had no unknown ones
    std::vector<Lanes<u64>> latest;    ///< by warp, while it has watchers

    bool is_idle() const { return varied && watchers == 0 && equals.empty(); }
    void note(const Warp& warp, Mask lanes, Mask judged);
  };

  std::vector<Point*> sources_of(const Program& program, const Dataflow& dataflow, u32 step);
  std::vector<Point*> ancestors_of(const Program& program, const Dataflow& dataflow, u32 step);
  Point* point_at(const Program& program, RegisterAt place);
  const Point* find(RegisterAt place) const;

  std::map<RegisterAt, Point> points_;
};

}  // namespace gridmark::sim
