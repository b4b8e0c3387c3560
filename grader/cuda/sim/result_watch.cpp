#include "cuda/sim/result_watch.h"

#include "cuda/sim/probes.h"
#include "cuda/sim/warp.h"

namespace gridmark::sim {
namespace {

/// A result is compared with this many of the values that it was computed from, and a load's with this many of those
/// that the code before it loaded or put in shared memory.
constexpr std::size_t kMostCompared = 16;

/// A register's lanes, with the two zeros of floating point made one.
Lanes<u64> values_in(const Warp& warp, Value value) {
  const u64 minus_zero = u64{1} << (value.width == Width::word ? 31 : 63);
  Lanes<u64> values;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const u64 bits = warp.get(value, lane);
    values[lane] = bits == minus_zero ? 0 : bits;
  }
  return values;
}

}  // namespace

ResultWatch::ResultWatch(const Program& program, const Dataflow& dataflow) {
  std::vector<Point*> moved;
  for (u32 index = 1; index < program.steps.size(); ++index) {
    const Step& step = program.steps[index];
    if (step.kind == StepKind::store && step.is_shared)
      std::ranges::copy(sources_of(program, dataflow, index), std::back_inserter(moved));
    if (step.stores() || !dataflow.gives_data(index)) continue;
    const std::vector<Point*> earlier =
        step.loads() ? std::vector(moved.rbegin(), moved.rbegin() + std::min(moved.size(), kMostCompared))
                     : ancestors_of(program, dataflow, index);
    for (const u32 slot : step.targets) {
      Point* const result = point_at(program, {index, slot});
      if (result == nullptr) continue;
      result->is_data = true;
      for (Point* other : earlier) {
        if (other == result || other->width != result->width) continue;
        result->equals.push_back(other);
        ++other->watchers;
      }
      if (step.loads()) {
        moved.push_back(result);
      } else if (step.kind != StepKind::collective) {
        std::ranges::copy(sources_of(program, dataflow, index), std::back_inserter(result->sources));
      }
    }
  }
}

/// Null for a predicate, since Observer::on_condition tells of those.
ResultWatch::Point* ResultWatch::point_at(const Program& program, RegisterAt place) {
  const Width width = program.widths.at(place.slot);
  return width == Width::bit ? nullptr : &points_.try_emplace(place, Point{place, width}).first->second;
}

std::vector<ResultWatch::Point*> ResultWatch::sources_of(const Program& program, const Dataflow& dataflow, u32 step) {
  std::vector<Point*> sources;
  for (const u32 slot : program.steps[step].sources) {
    const std::span<const u32> writers = dataflow.writers(step, slot);
    if (writers.empty()) continue;
    const RegisterAt place = writers.size() == 1 ? RegisterAt{writers[0], slot} : RegisterAt{step, slot, true};
    if (Point* source = point_at(program, place)) sources.push_back(source);
  }
  return sources;
}

/// The nearest come first.
std::vector<ResultWatch::Point*> ResultWatch::ancestors_of(const Program& program, const Dataflow& dataflow, u32 step) {
  std::vector<Point*> found = sources_of(program, dataflow, step);
  for (std::size_t next = 0; next < found.size(); ++next) {
    const RegisterAt place = found[next]->place;
    if (place.is_source || !dataflow.gives_data(place.step)) continue;
    for (Point* source : sources_of(program, dataflow, place.step)) {
      if (found.size() < kMostCompared && std::ranges::count(found, source) == 0) found.push_back(source);
    }
  }
  return found;
}

void ResultWatch::add_probes(u32 step, ProbedProgram& probed, const std::map<u32, u32>* unknown) {
  for (auto entry = points_.lower_bound({step}); entry != points_.end() && entry->first.step == step; ++entry) {
    Point& point = entry->second;
    std::optional<u32> flag;
    if (unknown != nullptr && point.is_data && unknown->contains(point.place.slot))
      flag = unknown->at(point.place.slot);
    const bool all_known = unknown == nullptr;
    const Instruction probe = probed.guarded_probe(step, [&point, flag, all_known](Warp& warp, Mask lanes) {
      if (point.is_idle()) return;
      point.ran_on_known_values = point.ran_on_known_values || all_known;
      point.note(warp, lanes, flag && point.ran_on_known_values ? lanes & ~warp.predicate(*flag) : lanes);
    });
    point.place.is_source ? probed.add_before(step, probe) : probed.add_after(step, probe);
  }
}

void ResultWatch::Point::note(const Warp& warp, Mask lanes, Mask judged) {
  const Lanes<u64> values = values_in(warp, {place.slot, width});
  if (!first && judged != 0) first = values[first_lane(judged)];
  for (const unsigned lane : lanes_of(varied ? 0 : judged)) varied = varied || values[lane] != *first;
  std::erase_if(equals, [&](Point* other) {
    bool differs = false;
    for (const unsigned lane : lanes_of(judged))
      differs = differs || warp.index >= other->latest.size() || values[lane] != other->latest[warp.index][lane];
    if (differs && --other->watchers == 0) other->latest = std::vector<Lanes<u64>>();
    return differs;
  });
  if (watchers == 0) return;
  if (warp.index >= latest.size()) latest.resize(warp.index + 1);
  for (const unsigned lane : lanes_of(lanes)) latest[warp.index][lane] = values[lane];
}

const ResultWatch::Point* ResultWatch::find(RegisterAt place) const {
  const auto found = points_.find(place);
  return found == points_.end() ? nullptr : &found->second;
}

bool ResultWatch::varied(RegisterAt result) const {
  const Point* point = find(result);
  return point != nullptr && point->varied;
}

bool ResultWatch::vanished(RegisterAt result) const {
  const Point* point = find(result);
  return point != nullptr && !point->varied && point->first == u64{0} &&
         std::ranges::any_of(point->sources, [](const Point* source) { return source->varied; });
}

std::optional<RegisterAt> ResultWatch::original_of(RegisterAt result) const {
  const Point* point = find(result);
  if (point == nullptr || !point->varied || point->equals.empty()) return std::nullopt;
  return point->equals.back()->place;
}

}  // namespace gridmark::sim
