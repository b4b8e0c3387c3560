#pragma once

#include <vector>

#include "cuda/protocol/calls.h"

namespace gridmark::client {

/// The values that the entry function is called with. Arrays that belong in the host's memory are fetched into it.
class EntryArguments {
 public:
  EntryArguments();

  /// Points at each value.
  const void* const* pointers() const { return pointers_.data(); }
  /// Sends the host's arrays back, as the caller finds them when the function returns.
  void store() const;

 private:
  std::vector<Address> values_;
  std::vector<const void*> pointers_;
};

/// Whether a copy may involve an array of the host's that the program did not make itself.
bool has_host_arguments();

}  // namespace gridmark::client
