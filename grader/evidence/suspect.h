#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/finding.h"

namespace gridmark {

/// Something in the source's text that would explain certain errors. It is shown only as the cause of an error that a
/// run has shown, and never changes a verdict or a score.
struct Suspect {
  int line = 0, other_line = 0;  ///< as the LineTable numbers them
  std::string cause;             ///< what the text says, and what that disagrees with
  std::string help;
  std::vector<FindingKind> kinds;        ///< of the errors that it explains
  std::vector<int> access_lines;         ///< if there are any, a stray access or a race must be on one of them
  std::vector<std::string> arrays;       ///< likewise, it must be in one of these
  std::vector<Symptom> symptoms;         ///< if there are any, a wrong result must have one of them
  std::optional<FindingKind> companion;  ///< every case with the error must also have a finding of this kind
  std::size_t function = 0;              ///< the place, among the lab's functions, of the one that leads to it
};

}  // namespace gridmark
