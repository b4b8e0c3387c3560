#include "cuda/client/entry_arguments.h"

#include <algorithm>
#include <cstdlib>

#include "cuda/client/channel.h"
#include "cuda/client/pending_copies.h"

namespace gridmark::client {
namespace {

/// This follows each array in ordinary memory, to show a write just past its end.
constexpr std::string_view kEndMark = "\x9e\x37\x79\xb9\x7f\x4a\x7c\x15";

bool is_on_host(const EntryArgument& argument) { return argument.place != EntryArgument::Place::value_or_device; }

void* fetched(std::size_t index, const EntryArgument& argument) {
  void* memory = nullptr;
  if (argument.place == EntryArgument::Place::pinned) {
    cudaMallocHost(&memory, argument.range.bytes);
  } else {
    memory = std::malloc(argument.range.bytes + kEndMark.size());
    if (memory != nullptr) kEndMark.copy(static_cast<char*>(memory) + argument.range.bytes, kEndMark.size());
  }
  if (memory == nullptr) Api("start").cannot_run("arrays that are past the limit of host memory");
  const Answer contents = Api("start").ask(call::FetchArgument{index});
  std::memcpy(memory, contents.payload.data(), contents.payload.size());
  return memory;
}

}  // namespace

EntryArguments::EntryArguments() {
  for (const EntryArgument& argument : start_info().arguments)
    values_.push_back(is_on_host(argument) ? address_of(fetched(values_.size(), argument)) : argument.range.base);
  for (const Address& value : values_) pointers_.push_back(&value);
}

void EntryArguments::store() const {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const EntryArgument& argument = start_info().arguments[i];
    if (!is_on_host(argument)) continue;
    const std::uint64_t bytes = argument.range.bytes;
    if (argument.place == EntryArgument::Place::host &&
        std::string_view(from_bits<const char*>(values_[i] + bytes), kEndMark.size()) != kEndMark)
      Api("the function").leave(call::HostOverrun{0, bytes, 1});
    host_touches(StridedBytes::run(values_[i], bytes), call::Touch::caller_read);
    // Reading mapped memory may send messages, so it cannot be done while one is being written.
    const std::string contents(from_bits<const char*>(values_[i]), bytes);
    Api("return").ask(call::StoreArgument{i}, Payload(contents));
  }
}

bool has_host_arguments() {
  const std::vector<EntryArgument>& arguments = start_info().arguments;
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const EntryArgument& argument) { return argument.place == EntryArgument::Place::host; });
}

}  // namespace gridmark::client
