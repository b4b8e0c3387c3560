#include "judge/case/host_dependence.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "lab/random_values.h"

namespace gridmark {
namespace {

constexpr std::size_t kAlteredWordBytes = 8;

// The steps are uneven, so that adding a constant to a value does not look like moving it.
std::byte lowered(std::byte byte) {
  const auto value = static_cast<unsigned>(byte);
  return value == 0 || value == 0xff ? byte : static_cast<std::byte>(value - 1 - mix_bits(value) % std::min(value, 4U));
}

/// For the byte with a floating-point number's sign and exponent. Its sign may change, and it stays finite.
std::byte raised(std::byte byte) {
  const auto value = static_cast<unsigned>(byte);
  if ((value & 0x7f) < 0x08 || (value & 0x7f) >= 0x78) return byte;
  return static_cast<std::byte>((value + 1 + mix_bits(value) % 2) ^ (value % 2 == 0 ? 0x80 : 0));
}

bool is_same_command(const Command& a, const Command& b) {
  return a.index() == b.index() && std::visit(
                                       [&]<class Call>(const Call& call) {
                                         static_assert(std::has_unique_object_representations_v<Call>);
                                         return std::memcmp(&call, &std::get<Call>(b), sizeof call) == 0;
                                       },
                                       a);
}

/// Whether both are uploads to one place, perhaps of different lengths.
bool upload_alike(const Command& a, const Command& b) {
  return is_upload(a) && is_upload(b) && std::get<call::Copy>(a).to.address == std::get<call::Copy>(b).to.address;
}

void compare_sent(std::span<const std::byte> plain, std::span<const std::byte> altered,
                  std::span<const std::byte> again, std::size_t step, Dependence& dependence) {
  const std::size_t size = std::min(plain.size(), altered.size());
  for (std::size_t word = 0; word < size; word += kAlteredWordBytes) {
    const std::size_t width = std::min(kAlteredWordBytes, size - word);
    if (std::memcmp(&plain[word], &altered[word], width) == 0 || std::memcmp(&plain[word], &again[word], width) != 0)
      continue;
    for (std::size_t i = word; i < word + width; ++i) {
      const std::array moved{plain[i], lowered(plain[i]), raised(plain[i]), std::byte{}};
      if (std::ranges::count(moved, altered[i]) > 0) continue;
      dependence.computes.insert(step);
      return;
    }
    dependence.moves = true;
  }
}

}  // namespace

void alter(std::span<std::byte> data, std::size_t step, Content content, std::optional<unsigned> part) {
  const auto [type, is_structure] = content;
  const bool may_be_zero = type && is_integer(*type) && !is_structure;
  const std::size_t float_bytes = type && !is_integer(*type) ? bytes_of(*type) : 0;
  for (std::size_t word = 0; word < data.size(); word += kAlteredWordBytes) {
    const std::uint64_t lot = mix_bits(mix_bits(step + 1) + word);
    if (part ? lot % kDataParts != *part : lot / kDataParts % 2 == 0) continue;
    const std::span<std::byte> bytes = data.subspan(word, std::min(kAlteredWordBytes, data.size() - word));
    if (may_be_zero && lot >> 63 != 0) std::ranges::fill(bytes, std::byte{});
    for (std::size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = float_bytes != 0 && (i + 1) % float_bytes == 0 ? raised(bytes[i]) : lowered(bytes[i]);
  }
}

Dependence dependence_of(const Recording& plain, const Recording& altered, const Recording& plain_again) {
  const std::size_t steps = std::min({plain.steps().size(), altered.steps().size(), plain_again.steps().size()});
  Dependence dependence{.steers = plain.steps().size() != steps || altered.steps().size() != steps};
  for (std::size_t step = 0; step < steps; ++step) {
    const Recording::Step &before = plain.steps()[step], &after = altered.steps()[step],
                          &again = plain_again.steps()[step];
    const bool is_same = is_same_command(before.command, after.command),
               repeats = is_same_command(before.command, again.command);
    if (repeats && !is_download(before.command) && (is_same || upload_alike(before.command, after.command)))
      compare_sent(before.data, after.data, again.data, step, dependence);
    if (is_same && repeats) continue;
    dependence.steers = true;
    break;
  }
  return dependence;
}

}  // namespace gridmark
