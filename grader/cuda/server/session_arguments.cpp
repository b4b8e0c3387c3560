// The part of the Session that gives the entry function its arguments. An array that belongs in the host's memory is
// kept on the device all the same, and is copied over before the call and back after it.
#include <algorithm>

#include "cuda/server/call_rules.h"
#include "cuda/server/session.h"

namespace gridmark {

void Session::begin(Response& response) {
  response.reply.value = kernels_print_ ? 1 : 0;
  response.append(device_.info());
  response.append(std::uint64_t{options_.entry_number});
  for (std::size_t i = 0; i < options_.arguments.size(); ++i) {
    const MemoryRange range = options_.arguments[i];
    const auto on_host = options_.host_arguments.find(i);
    response.append(on_host == options_.host_arguments.end() ? EntryArgument{range}
                                                             : EntryArgument{{0, range.bytes}, on_host->second});
  }
}

bool Session::has_only_pageable_arrays() const {
  const auto arrays = std::ranges::count_if(options_.arguments, [](MemoryRange range) { return range.bytes > 0; });
  const auto is_pageable = [](const auto& argument) { return argument.second == EntryArgument::Place::host; };
  return arrays > 0 && arrays == std::ranges::count_if(options_.host_arguments, is_pageable);
}

MemoryRange Session::host_argument(std::uint64_t index) const {
  if (!options_.host_arguments.contains(index)) throw Refusal(CudaError::invalid_value, "there is no such argument");
  return options_.arguments[index];
}

void Session::fetch_argument(std::uint64_t index, Response& response) {
  const MemoryRange range = host_argument(index);
  response.payload.resize(range.bytes);
  device_.download_for_caller(response.payload, range.base);
  if (options_.records) recording_.add(Device::download_of(range), response.payload, Recording::Issuer::caller);
}

void Session::store_argument(std::uint64_t index, Message& message) {
  const MemoryRange range = host_argument(index);
  if (message.payload.size() != range.bytes) throw Refusal(CudaError::invalid_value, "its data has the wrong size");
  device_.upload_for_caller(range.base, message.payload);
  if (options_.records) recording_.add(Device::upload_of(range), message.payload, Recording::Issuer::caller);
}

}  // namespace gridmark
