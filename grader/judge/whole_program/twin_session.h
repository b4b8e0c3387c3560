// A second simulated device, on which unwritten values read differently. It is given the same calls as the first, in
// the same run of the host code, so what differs between the two comes from those values and from nothing else.
#pragma once

#include "cuda/server/session.h"
#include "cuda/sim/sampling/bounded_device.h"

namespace gridmark {

enum class Agreement : std::uint8_t { same, different, undecided };

class TwinSession {
 public:
  /// The first device has the same options and bound, and its kernels print to `first_output`.
  TwinSession(sim::Image& image, const ResourceTable& resources, sim::SimOptions device, const sim::WorkBound& bound,
              SessionOptions session, const PrintedOutput& first_output);

  /// Carries out the call, before the first device does.
  void on_call(Message message);
  /// Throws Stopped if the twin has answered otherwise, or has stopped.
  void on_response(const Message& message, const Response& first);
  /// `first_stop` is what ended the run, if the program did not.
  Agreement agreement(const std::optional<Finding>& first_stop) const;

 private:
  const PrintedOutput& first_output_;
  PrintedOutput output_;
  FindingLog log_;
  sim::BoundedDevice device_;
  Session session_;
  Response response_;
  std::optional<Finding> stop_;
  std::size_t compared_output_ = 0;
  bool is_in_call_ = false, differs_ = false;
};

}  // namespace gridmark
