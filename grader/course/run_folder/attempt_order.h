// Which of several attempts counts: the latest in the LMS's own order. Only where an LMS gives none does the order in
// which the run learnt of them decide.
#pragma once

#include "course/run_folder/manifest.h"

namespace gridmark {

/// Whether `a` counts in place of `b`. An untouched stub never does in place of work.
bool supersedes(const StoredAttempt& a, const StoredAttempt& b);

struct Latest {
  std::size_t index = 0;
  std::optional<std::size_t> rival;  ///< another that has other files, and may as well be the latest
};

/// `attempts` must not be empty.
Latest latest_of(const std::vector<const StoredAttempt*>& attempts);
Latest latest_of(const std::vector<StoredAttempt>& attempts);

/// The file to grade of an account's attempts at a lab. It has only a problem if they cannot be ordered.
StoredFile counted_file(const std::vector<StoredAttempt>& attempts);

/// A few words that tell an attempt from the student's others.
std::string attempt_text(const StoredAttempt& attempt);

/// Positive if `a` is later, negative if `b` is, and 0 if they are equal or either is unknown.
std::int64_t compare_times(const std::optional<Moment>& a, const std::optional<Moment>& b);
/// The same, of when their downloads were packed, in whole minutes.
std::int64_t compare_packing(const LmsRecord& a, const LmsRecord& b);

}  // namespace gridmark
