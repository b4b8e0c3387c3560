#pragma once

#include <link.h>

#include "cuda/client/channel.h"

namespace gridmark::client {

/// The calling thread's thread-local variables. An older C library gives only their size, and then the base is 0.
inline MemoryRange thread_local_variables() {
  MemoryRange range;
  const auto find = [](dl_phdr_info* program, std::size_t /*size*/, void* found) {
    for (int i = 0; i < program->dlpi_phnum; ++i) {
      if (program->dlpi_phdr[i].p_type == PT_TLS)
        *static_cast<MemoryRange*>(found) = {address_of(program->dlpi_tls_data), program->dlpi_phdr[i].p_memsz};
    }
    return 1;
  };
  dl_iterate_phdr(find, &range);
  return range;
}

}  // namespace gridmark::client
