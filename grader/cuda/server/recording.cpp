#include "cuda/server/recording.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kMostDataBytes = std::uint64_t{2} << 30;

}  // namespace

bool is_upload(const Command& command) {
  const auto* copy = std::get_if<call::Copy>(&command);
  return copy != nullptr && copy->from.place == call::Place::host;
}

bool is_download(const Command& command) {
  const auto* copy = std::get_if<call::Copy>(&command);
  return copy != nullptr && copy->to.place == call::Place::host;
}

void Recording::add(const Command& command, std::span<const std::byte> data, Issuer issuer) {
  const bool is_work = is_any_of<call::Copy, call::Fill, call::Launch>(command);
  has_copies_ = has_copies_ || std::holds_alternative<call::Copy>(command);
  has_launches_ = has_launches_ || std::holds_alternative<call::Launch>(command);
  feeds_back_ = feeds_back_ || (has_downloads_ && is_work && !is_download(command));
  has_downloads_ = has_downloads_ || is_download(command);
  bytes_ += sizeof(Step) + data.size();
  complete_ = bytes_ <= kMostDataBytes;
  if (complete_) steps_.push_back({command, {data.begin(), data.end()}, issuer});
}

bool Recording::replay(Device& device, const ReplayOptions& options) const {
  std::vector<std::byte> data;
  bool downloads_match = true;
  for (const Step& step : steps_) {
    if (std::holds_alternative<call::Launch>(step.command) && !options.launches) continue;
    if (std::holds_alternative<call::Copy>(step.command) && !options.copies) continue;
    data = step.data;
    device.submit(step.command, data);
    downloads_match = downloads_match && data == step.data;
  }
  return downloads_match;
}

}  // namespace gridmark
