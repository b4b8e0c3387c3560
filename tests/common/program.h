// Drives the real gridmark program, as a user would.
#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "common/places.h"
#include "support/sandbox/process.h"

namespace gridmark::testing {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

/// How long a test waits for a command. Under ThreadSanitizer a kernel that never ends takes over 20 minutes to reach
/// its limit of work.
#ifdef __SANITIZE_THREAD__
constexpr std::chrono::minutes kLongestCommand{90};
#else
constexpr std::chrono::minutes kLongestCommand{15};
#endif

struct Ran {
  int code = 0;
  std::string output;  ///< stdout and stderr together

  json result() const { return json::parse(output); }
};

/// Runs any program, and fails the test if it is still running at the limit. A signal gives the code a shell would.
Ran run_command(ProcessSpec spec, std::chrono::minutes limit = kLongestCommand);

/// The arguments that start gridmark with the tests' cache. `environment` holds more NAME=value entries.
std::vector<std::string> gridmark_command(const std::vector<std::string>& arguments,
                                          const std::vector<std::string>& environment = {});
Ran gridmark(const std::vector<std::string>& arguments, const std::vector<std::string>& environment = {});
/// `gridmark check` in the simulator, with JSON output.
Ran check(const fs::path& file, const std::vector<std::string>& more = {});

/// The file in a folder of tests/submissions.
fs::path submission(const std::string& folder);
/// A right solution to `indexing`, with `head` before it and `statements` at the start of its function.
std::string indexing_solution(const std::string& head = {}, const std::string& statements = {});
/// Writes a rubric for `indexing` with two small cases, and `more` after them.
fs::path short_rubric(const fs::path& folder, const std::string& more = {});

}  // namespace gridmark::testing
