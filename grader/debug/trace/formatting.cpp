#include "debug/trace/formatting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "cuda/sim/sampling/pager.h"
#include "cuda/sim/thread_names.h"
#include "lab/type_names.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Bits that look like a small integer are printed as one, even in a floating-point array. Read as a real number they
/// would be a denormal or, if negative, a NaN with a payload that no arithmetic produces.
template <class Real, class Integer>
std::string number_text(const std::byte* bytes, bool is_integer) {
  const auto real = sim::read_as<Real>(bytes);
  const auto integer = sim::read_as<Integer>(bytes);
  const bool small = std::fpclassify(real) == FP_SUBNORMAL || (integer < -1 && integer > -(1 << 20));
  if (is_integer || small) return std::to_string(integer);
  return std::isnan(real) ? "NaN" : fmt::format("{}", real);
}

/// `type` is a guess, which holds if it has this width.
std::string number_text(const std::byte* bytes, std::uint32_t width, ElementType type) {
  if (width == bytes_of(type) && (is_integer(type) || width == 2)) {
    Array element(type, 1);
    std::copy_n(bytes, width, element.bytes.begin());
    return std::isnan(element[0]) ? "NaN" : value_text(element[0], type);
  }
  switch (width) {
    case 1: return std::to_string(sim::read_as<sim::u8>(bytes));
    case 2: return fmt::format("{:#06x}", sim::read_as<sim::u16>(bytes));
    case 4: return number_text<float, sim::s32>(bytes, is_integer(type));
    default: return number_text<double, sim::s64>(bytes, is_integer(type));
  }
}

}  // namespace

std::string launch_heading(int number, const sim::Launch& launch) {
  return fmt::format("launch {}: {}<<<{}, {}>>>", number, launch.program.name,
                     sim::describe_position(launch.grid, launch.grid),
                     sim::describe_position(launch.block, launch.block));
}

std::string finding_line(const Finding& finding) {
  const std::string place = finding.line == 0 && finding.other_line == 0 ? "" : " " + lines_in_words(finding);
  return fmt::format("{}[{}]{}: {}", name_of(finding.severity), name_of(finding.kind), place, finding.message);
}

std::string blocks_text(const SampleSize& sample) {
  const std::string launched = counted(sample.blocks_launched, "block");
  if (sample.blocks_run < sample.blocks_launched) return fmt::format("{} of {}", sample.blocks_run, launched);
  return sample.blocks_launched > 1 ? "all " + launched : launched;
}

ValueReader::ValueReader(const Function& function, const ArrayTypes* own)
    : own_(own), assumed_type_(function.first_result().type) {
  for (const Argument& argument : function.arguments) {
    if (argument.is_array()) types_[argument.name] = argument.type;
  }
}

std::optional<ElementType> ValueReader::known_type(const sim::Region& region) const {
  const auto given = types_.find(region.label.name);
  if (region.allocated && given != types_.end()) return given->second;
  return own_ == nullptr ? std::nullopt : own_->type_of(region);
}

std::uint32_t ValueReader::element_bytes(const sim::Region& region, std::uint32_t width) const {
  if (region.label.element_bytes != 0) return region.label.element_bytes;
  const std::optional<std::uint32_t> learnt = own_ == nullptr ? std::nullopt : own_->element_bytes(region);
  return learnt.value_or(std::min<std::uint32_t>(width, bytes_of(assumed_type_)));
}

std::vector<std::uint64_t> ValueReader::extents(const sim::Region& region) const {
  const ArrayLabel& label = region.label;
  const std::uint32_t bytes = element_bytes(region, sizeof(double));
  if (label.pitch < bytes || label.pitch > region.size) return label.extents;
  const std::uint64_t rows = region.size / label.pitch;
  if (label.slice_rows == 0 || label.slice_rows > rows) return {rows, label.pitch / bytes};
  return {rows / label.slice_rows, label.slice_rows, label.pitch / bytes};
}

std::string ValueReader::element_text(const sim::Region& region, std::uint32_t offset, std::uint32_t width) const {
  if (!region.allocated) return region.describe_element(offset, element_bytes(region, width));
  return element_name(region.label.name, extents(region), offset / element_bytes(region, sizeof(double)));
}

std::string ValueReader::text(const sim::Region& region, const std::byte* bytes, std::uint32_t count,
                              const std::function<bool(sim::Span)>& is_unknown) const {
  const std::optional<ElementType> type = known_type(region);
  std::uint32_t width = type ? bytes_of(*type) : element_bytes(region, count);
  if (width > sizeof(double) || !std::has_single_bit(width)) width = bytes_of(assumed_type_);
  while (count % width != 0) width /= 2;
  std::vector<std::string> numbers;
  for (std::uint32_t at = 0; at < count; at += width) {
    const bool is_known = !is_unknown || !is_unknown({at, at + width});
    numbers.push_back(is_known ? number_text(bytes + at, width, type.value_or(assumed_type_)) : "(unknown)");
  }
  return numbers.size() == 1 ? numbers[0] : fmt::format("{{{}}}", fmt::join(numbers, ", "));
}

std::string ValueReader::accessed(const sim::Access& access, unsigned lane, std::uint32_t offset,
                                  std::uint32_t count) const {
  const sim::Region& region = *access.region;
  if (!access.writes && !region.is_written(offset, count)) return "(unwritten)";
  const std::byte* const bytes =
      access.writes ? access.stored + lane * access.width + (offset - access.offsets[lane]) : &region.bytes[offset];
  const auto* const pager = dynamic_cast<const sim::Pager*>(access.warp->machine().pager);
  return text(region, bytes, count, [&](sim::Span part) {
    return pager != nullptr && pager->is_unknown(region, offset + part.begin, part.end - part.begin);
  });
}

std::string ValueReader::held(const sim::Region& region, std::uint32_t offset, std::uint32_t count) const {
  return region.is_written(offset, count) ? text(region, &region.bytes[offset], count) : "(unwritten)";
}

}  // namespace gridmark
