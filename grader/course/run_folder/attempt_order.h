// Finds the latest of several attempts, by the LMS's own order. Where the LMS gives none, the order of import decides.
#pragma once

#include "course/run_folder/manifest.h"

namespace gridmark {

/// Whether `a` counts instead of `b`. An untouched stub never supersedes real work.
bool supersedes(const StoredAttempt& a, const StoredAttempt& b);

struct Latest {
  std::size_t index = 0;
  std::optional<std::size_t> rival;  ///< an attempt with another file that could equally be the latest
};

/// `attempts` must not be empty.
Latest latest_of(const std::vector<const StoredAttempt*>& attempts);
Latest latest_of(const std::vector<StoredAttempt>& attempts);

/// The latest attempt's file. If the attempts cannot be ordered, only its `problem` is set.
StoredFile counted_file(const std::vector<StoredAttempt>& attempts);

/// A short description, for messages, that tells an attempt from the student's others.
std::string attempt_text(const StoredAttempt& attempt);

/// Positive if `a` is later, negative if `b` is, and 0 if they are equal or either is unknown.
std::int64_t compare_times(const std::optional<Moment>& a, const std::optional<Moment>& b);
/// Compares in the same way the times when two downloads were packed, in whole minutes.
std::int64_t compare_packing(const LmsRecord& a, const LmsRecord& b);

}  // namespace gridmark
