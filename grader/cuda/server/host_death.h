#pragma once

#include <optional>

#include "evidence/finding_log.h"

namespace gridmark {

/// What a signal that ended the student's process means. `detail` is as in call::Signalled, if the process lived to
/// say.
Stopped host_death(int signal, std::optional<std::uint64_t> detail, bool at_device_memory, const std::string& caller);

}  // namespace gridmark
