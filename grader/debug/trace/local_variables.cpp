#include "debug/trace/local_variables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "cuda/sim/sampling/pager.h"
#include "cuda/sim/warp.h"
#include "debug/trace/array_types.h"
#include "lab/type_names.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostChangedParts = 8;

const sim::Pager* pager_of(const sim::Warp& warp) { return dynamic_cast<const sim::Pager*>(warp.machine().pager); }

/// "&a[3][0]", or "d_in + 96" if the array's shape is unknown.
std::string pointer_text(Address address, const ptx::ScalarPart& pointer, const sim::Launch& launch) {
  if (address == 0) return "nullptr";
  const sim::Region* const region = launch.find(address);
  if (region == nullptr) return fmt::format("{:#x}", address);
  const auto offset = static_cast<sim::s64>(address - region->base);
  const ArrayLabel& label = region->label;
  const auto width = static_cast<sim::s64>(label.element_bytes != 0      ? label.element_bytes
                                           : pointer.pointee.size() == 1 ? pointer.pointee[0].bytes
                                                                         : 0);
  const auto beside = [&](sim::s64 count, const char* unit) {
    return count == 0 ? label.name
                      : fmt::format("{} {} {}{}", label.name, count < 0 ? '-' : '+', std::abs(count), unit);
  };
  if (width == 0 || offset % width != 0) return beside(offset, " bytes");
  if (const auto pitch = static_cast<sim::s64>(label.pitch);
      pitch > 0 && label.slice_rows == 0 && offset > 0 && width > 1)
    return fmt::format("&{}[{}][{}]", label.name, offset / pitch, offset % pitch / width);
  const bool is_variable = label.extents.empty() && label.element_bytes == region->size;
  if (is_variable && offset == 0) return "&" + label.name;
  if (label.extents.empty() || offset < 0) return beside(offset / width, "");
  return "&" + region->describe_element(offset, width);
}

std::string scalar_text(const std::byte* bytes, const ptx::ScalarPart& part, const sim::Launch& launch) {
  const std::optional<ElementType> type = element_type_of(part);
  if (!type) return part.bytes == sizeof(Address) ? pointer_text(sim::read_as<Address>(bytes), part, launch) : "?";
  Array element(*type, 1);
  std::copy_n(bytes, part.bytes, element.bytes.begin());
  const Number number = element[0];
  if (part.kind == ptx::ScalarKind::boolean) return number != 0 ? "true" : "false";
  if (!part.enumerators.empty() && part.enumerators.contains(static_cast<sim::s64>(number)))
    return part.enumerators.at(static_cast<sim::s64>(number));
  return std::isnan(number) ? "NaN" : value_text(number, *type);
}

/// Where this thread's copy of the variable starts. Each thread has its own copy of a local region.
sim::u64 offset_in(const sim::Region& region, const sim::VariableMark& mark, const sim::Warp& warp, unsigned lane) {
  const bool is_local = mark.storage == sim::VariableMark::Storage::local;
  return mark.address - region.base + (is_local ? sim::u64{warp.thread(lane)} * region.size : 0);
}

}  // namespace

LocalVariables::InMemory LocalVariables::contents(const sim::VariableMark& mark, const sim::Warp& warp, unsigned lane) {
  const sim::Region* const region = warp.launch->find(mark.address);
  if (region == nullptr || mark.type->parts.empty()) return {&mark};
  // Variables that share their bytes have no region of their own, and a change could be that of either.
  if (mark.storage == sim::VariableMark::Storage::local && region->label.name != mark.name) return {&mark};
  const sim::u64 count = mark.type->parts.back().offset + mark.type->parts.back().bytes;
  if (mark.address - region->base + count > region->size) return {&mark};
  const sim::u64 offset = offset_in(*region, mark, warp, lane);
  InMemory copy{&mark, {&region->bytes[offset], &region->bytes[offset + count]}, std::vector(count, sim::kHoldsValue)};
  if (region->unwritten != 0) std::copy_n(&region->written[offset], count, copy.written.begin());
  return copy;
}

void LocalVariables::add(const sim::VariableMark& mark, const ptx::ScalarPart& part, std::string value, Step& step) {
  VariableChange change{.name = mark.name + part.path, .value = std::move(value)};
  if (part.path.empty() && introduced_.insert(mark.declaration).second) change.type = mark.type->name;
  const auto earlier = std::ranges::find(step.changes, change.name, &VariableChange::name);
  if (earlier != step.changes.end()) {
    if (earlier->value == change.value) return;
    if (change.type.empty()) change.type = earlier->type;
    step.changes.erase(earlier);
  }
  step.changes.push_back(std::move(change));
}

void LocalVariables::add_changes(const InMemory* before, const InMemory& now, const sim::Warp& warp, unsigned lane,
                                 Step& step) {
  const sim::VariableMark& mark = *now.mark;
  std::size_t changed = 0;
  for (const ptx::ScalarPart& part : mark.type->parts) {
    // Members with reserved names are the toolkit's own, as in a cooperative group.
    if (part.offset + part.bytes > now.bytes.size() || part.path.find("._") != std::string::npos) continue;
    const auto holds_value = [&](const InMemory& copy) {
      return std::all_of(&copy.written[part.offset], &copy.written[part.offset] + part.bytes,
                         [](sim::u8 flags) { return flags == sim::kHoldsValue; });
    };
    const std::byte* const bytes = &now.bytes[part.offset];
    if (!holds_value(now)) continue;
    if (before != nullptr && holds_value(*before) && std::memcmp(&before->bytes[part.offset], bytes, part.bytes) == 0)
      continue;
    if (++changed > kMostChangedParts) continue;
    const sim::Region& region = *warp.launch->find(mark.address);
    const sim::Pager* const pager = pager_of(warp);
    const bool is_unknown =
        pager != nullptr && pager->is_unknown(region, offset_in(region, mark, warp, lane) + part.offset, part.bytes);
    add(mark, part, is_unknown ? "(unknown)" : scalar_text(bytes, part, *warp.launch), step);
  }
  if (changed > kMostChangedParts)
    step.changes.push_back({.name = fmt::format("and {} more of {}", changed - kMostChangedParts, mark.name)});
}

void LocalVariables::on_mark(const sim::VariableMark& mark, const sim::Warp& warp, unsigned lane, Step& step) {
  using enum sim::VariableMark::Storage;
  if (mark.storage == local) in_memory_.insert_or_assign(mark.address, contents(mark, warp, lane));
  if (mark.storage == parameter) add_changes(nullptr, contents(mark, warp, lane), warp, lane, step);
  if (mark.storage != in_register || (mark.unset && warp.get(*mark.unset, lane) != 0)) return;
  const sim::Pager* const pager = pager_of(warp);
  const bool is_unknown = pager != nullptr && sim::has_lane(pager->lanes.watched, lane);
  const sim::u64 bits = warp.get(mark.value, lane);
  const ptx::ScalarPart& part = mark.type->parts.front();
  const std::string value =
      is_unknown ? "(unknown)" : scalar_text(reinterpret_cast<const std::byte*>(&bits), part, *warp.launch);
  const bool is_new = std::exchange(last_values_[mark.declaration], value) != value;
  if (is_new || !mark.may_only_move) add(mark, part, value, step);
}

void LocalVariables::end_step(const sim::Warp& warp, unsigned lane, Step& step) {
  for (auto& [address, before] : in_memory_) {
    InMemory now = contents(*before.mark, warp, lane);
    if (now.bytes == before.bytes && now.written == before.written) continue;
    add_changes(&before, now, warp, lane, step);
    before = std::move(now);
  }
}

}  // namespace gridmark
