// Writes and reads a result as JSON, in schema 1 of docs/formats.md.
#pragma once

#include <string>

#include "evidence/json.h"
#include "score/result.h"
#include "support/files.h"

namespace gridmark {

std::string result_json(const Result& result);

/// Parts of that, for other reports. The findings must have been `placed`.
nlohmann::ordered_json findings_json(const std::vector<Finding>& findings);
nlohmann::ordered_json warnings_json(const std::vector<CompilerWarning>& warnings);
nlohmann::ordered_json counters_json(const LineCounters& counters, const LineTable& table);

enum class ResultOrigin : std::uint8_t {
  own,      ///< gridmark wrote the file into a run folder; it is read in full
  foreign,  ///< anyone may have written the file; its size is limited, and its texts are cut short and made printable
};

/// Members that the JSON does not hold, such as pictures, keep their defaults. Throws SetupError, naming the file.
Result read_result(const fs::path& file, ResultOrigin origin);

}  // namespace gridmark
