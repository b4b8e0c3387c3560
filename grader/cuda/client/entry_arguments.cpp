#include "cuda/client/entry_arguments.h"

#include <algorithm>
#include <cstdlib>

#include "cuda/client/channel.h"
#include "cuda/client/pending_copies.h"

namespace gridmark::client {
namespace {

bool is_on_host(const EntryArgument& argument) { return argument.place != EntryArgument::Place::value_or_device; }

void* fetched(std::size_t index, const EntryArgument& argument) {
  void* memory = nullptr;
  if (argument.place == EntryArgument::Place::pinned) {
    cudaMallocHost(&memory, argument.range.bytes);
  } else {
    memory = std::malloc(argument.range.bytes);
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
    host_touches(StridedBytes::run(values_[i], argument.range.bytes), call::Touch::caller_read);
    // Reading mapped memory may send messages, so it cannot be done while one is being written.
    const std::string contents(from_bits<const char*>(values_[i]), argument.range.bytes);
    Api("return").ask(call::StoreArgument{i}, Payload(contents));
  }
}

bool has_host_arguments() {
  const std::vector<EntryArgument>& arguments = start_info().arguments;
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const EntryArgument& argument) { return argument.place == EntryArgument::Place::host; });
}

}  // namespace gridmark::client
