#include "judge/whole_program/twin_session.h"

#include <algorithm>

namespace gridmark {
namespace {

/// The device's bytes in a response.
std::span<const std::byte> downloaded(const Call& call, const Response& response) {
  const std::span<const std::byte> payload = response.payload;
  if (std::holds_alternative<call::Copy>(call)) return payload;
  const auto* read = std::get_if<call::ReadMirror>(&call);
  if (read == nullptr || read->wants_bytes == 0) return {};
  return payload.first(std::min<std::size_t>(payload.size(), read->range.bytes));
}

bool is_programs_failure(const Finding& stop) { return stop.kind == FindingKind::crash || stop.is_proved_hang; }

}  // namespace

TwinSession::TwinSession(sim::Image& image, const ResourceTable& resources, sim::SimOptions device,
                         const sim::WorkBound& bound, SessionOptions session, const PrintedOutput& first_output)
    : first_output_(first_output),
      output_(first_output),
      device_(image, resources, device, bound, output_),
      session_(device_, image.module(), std::move(session), log_) {}

void TwinSession::on_call(Message message) {
  is_in_call_ = true;
  try {
    response_ = session_.handle(message);
  } catch (const Stopped& stopped) {
    stop_ = stopped.finding;
  }
}

void TwinSession::on_response(const Message& message, const Response& first) {
  is_in_call_ = false;
  if (stop_) {
    differs_ = is_programs_failure(*stop_);
    throw Stopped(*stop_);
  }
  const auto unread = [&](const PrintedOutput& output) {
    return std::string_view(output.text()).substr(compared_output_);
  };
  const std::span<const std::byte> ours = downloaded(message.call, response_), theirs = downloaded(message.call, first);
  differs_ = unread(output_) != unread(first_output_) || !std::ranges::equal(ours, theirs);
  if (differs_) throw Stopped(unsupported_finding("on with two devices that differ"));
  compared_output_ = output_.text().size();
}

Agreement TwinSession::agreement(const std::optional<Finding>& first_stop) const {
  if (!first_stop) return Agreement::same;
  const bool fails_alone = is_in_call_ && !stop_ && is_programs_failure(*first_stop);
  return differs_ || fails_alone ? Agreement::different : Agreement::undecided;
}

}  // namespace gridmark
