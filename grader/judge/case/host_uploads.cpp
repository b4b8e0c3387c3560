#include "judge/case/host_uploads.h"

#include <algorithm>
#include <cstring>

#include "lab/type_names.h"

namespace gridmark {
namespace {

constexpr std::size_t kRecentSteps = 256, kProbedElements = 16;
constexpr std::size_t kLongestPeriod = 8, kShortestMadeUpload = 32;

bool converts(std::span<const std::byte> from, ElementType from_type, std::span<const std::byte> to,
              ElementType to_type) {
  Array source(from_type, from.size() / bytes_of(from_type));
  std::copy_n(from.begin(), source.bytes.size(), source.bytes.begin());
  return std::ranges::equal(Array::of(to_type, source.doubles()).bytes, to);
}

bool is_converted(std::span<const std::byte> from, std::span<const std::byte> to) {
  for (const TypeName& source : type_names()) {
    const std::size_t from_width = bytes_of(source.type), count = from.size() / from_width,
                      probed = std::min(count, kProbedElements);
    for (const TypeName& target : type_names()) {
      const std::size_t to_width = bytes_of(target.type);
      const bool is_other = to_width != from_width || is_integer(source.type) != is_integer(target.type);
      if (is_other && count * to_width == to.size() &&
          converts(from.first(probed * from_width), source.type, to.first(probed * to_width), target.type) &&
          converts(from, source.type, to, target.type))
        return true;
    }
  }
  return false;
}

/// Whether it is more than one value many times over, with a few exceptions.
bool is_varied(std::span<const std::byte> data) {
  std::size_t changes = 0;
  for (std::size_t i = kLongestPeriod; i < data.size(); ++i) changes += data[i] != data[i - kLongestPeriod] ? 1 : 0;
  return data.size() >= kShortestMadeUpload && changes > std::max(2 * kLongestPeriod, data.size() / 32);
}

}  // namespace

bool is_conversion(const Recording& recording, std::size_t step) {
  const std::deque<Recording::Step>& steps = recording.steps();
  for (std::size_t earlier = step - std::min(step, kRecentSteps); earlier < step && is_upload(steps[step].command);
       ++earlier) {
    if (is_download(steps[earlier].command) && is_converted(steps[earlier].data, steps[step].data)) return true;
  }
  return false;
}

std::vector<std::byte> made_uploads(const Recording& recording) {
  std::vector<std::byte> downloaded, made;
  for (const auto& [command, data, issuer] : recording.steps()) {
    if (is_download(command)) downloaded.insert(downloaded.end(), data.begin(), data.end());
    if (!is_upload(command) || !is_varied(data)) continue;
    if (downloaded.empty() || memmem(downloaded.data(), downloaded.size(), data.data(), data.size()) == nullptr)
      made.insert(made.end(), data.begin(), data.end());
  }
  return made;
}

}  // namespace gridmark
