#include "debug/trace/element_trace.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cuda/sim/thread_names.h"
#include "lab/type_names.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostRows = 200;
constexpr std::size_t kMostBarriers = 3;

}  // namespace

std::optional<ArrayElement> lab_element(const Function& function, const Case& c, const Element& element) {
  const std::optional<std::size_t> argument = function.find_argument(element.array);
  if (!argument || !function.arguments[*argument].is_array()) return std::nullopt;
  const Argument& array = function.arguments[*argument];
  if (array.is_on_host())
    throw SetupError(array.name + " is in the host's memory, and `trace` follows only the device's; use --thread");
  const std::optional<std::uint64_t> index =
      element.index_in(extents_of(array, c.sim_values), element_count(array, c.sim_values));
  return index ? std::optional(ArrayElement{*argument, *index}) : std::nullopt;
}

ElementTrace::ElementTrace(ValueReader values, Element element, std::optional<Dim3> block, int launch)
    : values_(std::move(values)), element_(std::move(element)), block_(block), wanted_launch_(launch) {}

std::optional<sim::Span> ElementTrace::find_in(const sim::Region& region) const {
  if (region.label.name != element_.array) return std::nullopt;
  const std::uint32_t bytes = values_.element_bytes(region, sizeof(double));
  const std::optional<std::uint64_t> index = element_.index_in(values_.extents(region), region.size / bytes);
  if (!index) return std::nullopt;
  return sim::Span{static_cast<sim::u32>(*index * bytes), static_cast<sim::u32>((*index + 1) * bytes)};
}

void ElementTrace::look_for_element(const sim::Region& region) {
  if (region.reserved || region.space == ptx::Space::constant || region.label.name.starts_with('$')) return;
  names_.insert(region.label.name);
  if (region.label.name != element_.array) return;
  const std::vector<std::uint64_t> extents = values_.extents(region);
  array_description_ =
      region.label.pitch == 0 ? region.describe() : fmt::format("{}[{}]", region.label.name, fmt::join(extents, "]["));
  exists_ = exists_ || find_in(region);
}

void ElementTrace::add(Row row) {
  if (rows_.size() < kMostRows) {
    rows_.push_back(std::move(row));
  } else if (!row.who.empty()) {
    ++rows_left_out_;
  }
}

void ElementTrace::on_command(const Command& command) {
  const auto* const fill = std::get_if<call::Fill>(&command);
  const auto* const copy = std::get_if<call::Copy>(&command);
  filling_ = fill != nullptr;
  source_ = target_ = std::nullopt;
  if (fill != nullptr)
    target_ = StridedBytes::of({call::Place::device, fill->address, fill->pitch}, {fill->width, fill->height, 1});
  if (copy != nullptr && copy->from.place == call::Place::device) source_ = StridedBytes::of(copy->from, copy->bytes);
  if (copy != nullptr && copy->to.place == call::Place::device) target_ = StridedBytes::of(copy->to, copy->bytes);
}

/// A sampled run shows only the ends of a transfer, and not their true values, so this goes by the command instead.
void ElementTrace::add_sampled_transfer(const sim::Region& region, sim::Span element, bool writes) {
  const std::optional<StridedBytes> side = std::exchange(writes ? target_ : source_, std::nullopt);
  if (side && overlap(*side, StridedBytes::run(region.base + element.begin, element.end - element.begin)))
    add({fmt::format("{} {} it", filling_ ? "a cudaMemset" : "a copy", writes ? "writes" : "reads")});
}

void ElementTrace::on_transfer(const sim::Region& region, sim::u64 offset, sim::u64 bytes, const std::byte* stored) {
  const std::optional<sim::Span> span = find_in(region);
  if (wanted_launch_ != 0 || !span) return;
  if (is_sampled) return add_sampled_transfer(region, *span, stored != nullptr);
  if (span->end <= offset || span->begin >= offset + bytes) return;
  const std::uint32_t count = span->end - span->begin;
  std::string what = "reads " + values_.held(region, span->begin, count);
  if (stored != nullptr) {
    const bool whole = offset <= span->begin && span->end <= offset + bytes;
    what = "writes " + (whole ? values_.text(region, stored + (span->begin - offset), count) : "a part of it");
  }
  add({fmt::format("{} {}", filling_ ? "a cudaMemset" : "a copy", what)});
}

void ElementTrace::on_launch(const sim::Launch& launch) {
  if (++launches_ != wanted_launch_ && wanted_launch_ != 0) return;
  heading_ = launch_heading(launches_, launch);
  block_exists_ = block_exists_ || !block_ || lies_in(*block_, launch.grid);
  if (exists_) return;
  for (const auto& region : launch.machine.globals) look_for_element(*region);
  for (const auto& region : launch.shared) look_for_element(*region);
}

void ElementTrace::on_block(const sim::Launch& /*launch*/) {
  warp_.reset();
  barriers_.clear();
  barrier_count_ = 0;
}

void ElementTrace::on_barrier(const sim::Barrier& barrier) {
  if (warp_ && ++barrier_count_ <= kMostBarriers) barriers_.push_back(fmt::format("barrier on line {}", barrier.line));
}

void ElementTrace::on_named_barrier(const sim::NamedBarrier& barrier) {
  if (warp_ && ++barrier_count_ <= kMostBarriers)
    barriers_.push_back(fmt::format("barrier {} for {} threads on line {}", barrier.id, barrier.threads, barrier.line));
}

void ElementTrace::on_warp_sync(const sim::Warp& warp, sim::Mask /*lanes*/) {
  if (warp_ == warp.index && ++barrier_count_ <= kMostBarriers)
    barriers_.push_back(fmt::format("__syncwarp in warp {} alone", warp.index));
}

void ElementTrace::on_access(const sim::Access& access) {
  if (wanted_launch_ != 0 && launches_ != wanted_launch_) return;
  const std::optional<sim::Span> span = find_in(*access.region);
  if (!span || span->end <= access.span.begin || span->begin >= access.span.end) return;
  const bool one_block = block_ || access.region->space == ptx::Space::shared;
  if (one_block && access.warp->launch->block_index != block_.value_or(Dim3{0, 0, 0})) return;
  for (const unsigned lane : sim::lanes_of(access.lanes)) {
    if (access.offsets[lane] < span->end && access.offsets[lane] + access.width > span->begin)
      add_access(access, lane, *span);
  }
}

void ElementTrace::add_access(const sim::Access& access, unsigned lane, sim::Span element) {
  if (rows_.size() == kMostRows) {
    ++rows_left_out_;
    return;
  }
  if (!heading_.empty()) add({std::exchange(heading_, "")});
  const std::uint32_t offset = access.offsets[lane], begin = std::max(offset, element.begin);
  const std::uint32_t count = std::min(offset + access.width, element.end) - begin;
  std::string what = access.kind == sim::AccessKind::atomic ? "atomically " : "";
  what += access.writes ? "writes " : access.kind == sim::AccessKind::texture ? "fetches " : "reads ";
  what += values_.accessed(access, lane, begin, count);

  const std::uint32_t thread = access.warp->thread(lane);
  const bool follows = warp_ && barrier_count_ == 0;
  warp_ = access.warp->index;
  if (Row& last = rows_.back(); follows && last.line == access.line && last.what == what) {
    if (thread != last.thread) last.others.insert(thread);
    ++last.times;
    return;
  }
  if (barrier_count_ > kMostBarriers) barriers_.push_back(fmt::format("{} more", barrier_count_ - kMostBarriers));
  if (barrier_count_ > 0) add({fmt::format("  ---- {} ----", fmt::join(barriers_, ", then "))});
  barriers_.clear();
  barrier_count_ = 0;
  add({what, sim::describe_thread(*access.warp, lane), access.line, thread});
}

void ElementTrace::check_query() const {
  if (wanted_launch_ > launches_)
    throw SetupError(fmt::format("there is no launch {}; the last is {}", wanted_launch_, launches_));
  if (array_description_.empty()) {
    std::vector<std::string> names(names_.size());
    std::ranges::transform(names_, names.begin(), known_as);
    throw SetupError(fmt::format("there is no global or shared array `{}`{}", known_as(element_.array),
                                 suggestion(element_.array, names)));
  }
  if (!exists_) {
    throw SetupError(fmt::format("{} is not an element of {}; --thread shows accesses outside an array",
                                 known_as(element_.text()), known_as(array_description_)));
  }
  if (block_ && !block_exists_) throw SetupError("there is no block " + position_text(*block_) + " in " + heading_);
}

std::string ElementTrace::rows_text() const {
  std::string text;
  for (const Row& row : rows_) {
    if (row.who.empty()) {
      text += row.what + "\n";
      continue;
    }
    text += fmt::format("  line {:<4} {} {}", row.line, row.who, row.what);
    if (!row.others.empty())
      text +=
          fmt::format("; so {} {}", row.others.size() == 1 ? "does" : "do", counted(row.others.size(), "more thread"));
    if (row.times > row.others.size() + 1) text += fmt::format(", {} times in all", row.times);
    text += "\n";
  }
  if (rows_left_out_ > 0)
    text += fmt::format("and {} more; --launch N and --block X,Y,Z narrow the list\n", rows_left_out_);
  return text;
}

std::string ElementTrace::coverage_text(const std::optional<SampleSize>& sample) const {
  const bool is_accessed = std::ranges::any_of(rows_, [](const Row& row) { return !row.who.empty(); });
  if (!sample || sample->blocks_run == sample->blocks_launched)
    return rows_.empty() ? "nothing writes or reads it\n" : "";
  if (block_) return is_accessed ? "" : "block " + position_text(*block_) + " was not seen to write or read it\n";
  if (is_accessed)
    return "blocks outside the sample may access it too; --block X,Y,Z runs any one, and lists its accesses\n";
  return "no block of the sample writes or reads it; add --block X,Y,Z to run the block that should, or give a smaller "
         "--size\n";
}

std::string ElementTrace::text(const Observed& observed, const Argument* array) const {
  if (launches_ == 0 && rows_.empty() && array == nullptr) return "no kernel ran\n";
  if (launches_ > 0) check_query();
  std::string text =
      known_as(element_.text()) + ", in the simulator's order; a GPU may take any that the barriers allow\n";
  const std::string history =
      launches_ == 0 && rows_.empty() ? "no kernel ran\n" : rows_text() + coverage_text(observed.run.sample);
  if (array == nullptr) return text + history;

  const auto number = [&](Number value) { return std::isnan(value) ? "NaN" : value_text(value, array->type); };
  const auto& [starting, expected, actual, has_returned] = observed.element;
  text += "it arrives " + (starting ? "as " + number(*starting) : "unwritten") + "\n" + history;
  if (!array->is_result()) return text;
  const char* unknown = array->matching.is_elementwise() ? "the right result is too much work to compute"
                                                         : "no one value is the right result there";
  text += expected ? "the right result is " + number(*expected) : unknown;
  if (has_returned) text += actual ? ", and it ends as " + number(*actual) : ", and its last value is unknown";
  return text + "\n";
}

}  // namespace gridmark
