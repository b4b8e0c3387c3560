#pragma once

#include <optional>

#include "evidence/finding_log.h"

namespace gridmark {

/// The finding for a signal that ended the program's process. `detail` is as in call::Signalled, if the process could
/// send that. `caller` is as in SessionOptions.
Stopped host_death(int signal, std::optional<std::uint64_t> detail, bool at_device_memory, const std::string& caller);

}  // namespace gridmark
