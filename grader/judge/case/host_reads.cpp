#include "judge/case/host_reads.h"

#include <algorithm>
#include <cstring>

namespace gridmark {
namespace {

/// As much as constant memory holds.
constexpr std::uint64_t kLargestTableBytes = 64 << 10;

std::uint64_t input_bytes(const Problem& problem) {
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < problem.arguments.size(); ++i)
    bytes += problem.arguments[i].is_filled() ? problem.bytes(i) : 0;
  return bytes;
}

/// Leaves out the words that are zero or unwritten, as in a buffer that is longer than the sums at its start.
std::uint64_t telling_bytes(std::span<const std::byte> data) {
  std::uint64_t bytes = 0;
  for (std::size_t at = 0; at < data.size(); at += sizeof(std::uint32_t)) {
    std::uint32_t word = 0;
    std::memcpy(&word, &data[at], std::min(sizeof word, data.size() - at));
    bytes += word == 0 || word == UINT32_MAX ? 0 : sizeof word;
  }
  return bytes;
}

/// Takes `bytes` from an allowance, if it has that many left.
bool spend(std::uint64_t& allowance, std::uint64_t bytes) {
  if (bytes > allowance) return false;
  allowance -= bytes;
  return true;
}

}  // namespace

bool is_table(const Problem& problem, std::size_t argument) {
  const auto grows = [&](const Expression& extent) {
    return std::ranges::any_of(problem.function.size, [&](std::size_t axis) { return extent.uses(axis); });
  };
  const Argument& array = problem.arguments[argument];
  return array.role == Role::input && problem.bytes(argument) <= kLargestTableBytes &&
         std::ranges::none_of(array.shape, grows);
}

std::set<std::size_t> structure_of(const Problem& problem) {
  std::set<std::size_t> structure;
  bool has_data = false;
  for (std::size_t i = 0; i < problem.arguments.size(); ++i) {
    const Argument& array = problem.arguments[i];
    if (!array.is_filled() || is_table(problem, i)) continue;
    const bool is_generated =
        is_one_of(array.filling.origin, {Filling::Origin::generator, Filling::Origin::named_start});
    if (is_generated && is_integer(array.type) && array.role == Role::input) {
      structure.insert(i);
    } else {
      has_data = true;
    }
  }
  if (!has_data && !structure.empty())
    structure.erase(std::ranges::max(structure, {}, [&](std::size_t i) { return problem.bytes(i); }));
  return structure;
}

std::optional<std::size_t> argument_at(Address address, const std::vector<MemoryRange>& arguments) {
  const auto found =
      std::ranges::find_if(arguments, [&](MemoryRange range) { return address - range.base < range.bytes; });
  return found == arguments.end() ? std::nullopt : std::optional<std::size_t>(found - arguments.begin());
}

HostReads host_reads(const Recording& recording, const Problem& problem, const std::vector<MemoryRange>& arguments) {
  HostReads reads;
  const std::uint64_t inputs = input_bytes(problem);
  auto of_share = static_cast<std::uint64_t>(problem.function.host_share * static_cast<double>(inputs));
  // Empty launches must not let the host read the inputs a few bytes at a time.
  std::uint64_t until_launch = kFewBytes, of_inputs = std::max(kFewBytes, inputs / 4);
  for (std::size_t number = 0; number < recording.steps().size(); ++number) {
    const auto& [command, data, issuer] = recording.steps()[number];
    if (std::holds_alternative<call::Launch>(command)) until_launch = kFewBytes;
    if (!is_download(command)) continue;
    const std::optional<std::size_t> index = argument_at(std::get<call::Copy>(command).from.address, arguments);
    const Argument* const array = index ? &problem.arguments[*index] : nullptr;
    const bool is_given = issuer == Recording::Issuer::caller, is_input = array != nullptr && array->is_filled();
    if (is_given && !is_input) continue;
    const bool is_few = is_given
                            ? data.size() <= kFewBytes
                            : spend(until_launch, data.size()) &&
                                  (array == nullptr || array->role != Role::input || spend(of_inputs, data.size()));
    if (is_few || (index && is_table(problem, *index)) ||
        (!is_given && of_share > 0 && spend(of_share, telling_bytes(data)))) {
      reads.has_ordinary = true;
      continue;
    }
    reads.in_bulk[number] = index;
    reads.has_input_from_device = reads.has_input_from_device || (is_input && !is_given);
  }
  return reads;
}

}  // namespace gridmark
