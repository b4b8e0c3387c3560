// Works out when an attempt was handed in, from the download, Moodle's worksheet and the staff's adjustments.
#pragma once

#include "course/enrolment/counted_attempt.h"
#include "course/roster/worksheet.h"

namespace gridmark {

/// The times in the download. If the staff's replacement equals an attempt of the student's, that attempt's times are
/// used.
Arrival arrival_of(const CountedAttempt& counted, const Manifest& manifest, const std::string& lab);

/// Adds a worksheet row's times to `arrival`. Returns false if the row shows a newer attempt than the counted one.
bool take_worksheet_time(const WorksheetEntry& entry, const CountedAttempt& counted,
                         const std::vector<StoredAttempt>& attempts, Arrival& arrival);

/// Whether Moodle's time is later than the download that held the attempt, and so must belong to a newer attempt.
bool is_after_its_download(const Arrival& arrival, const LmsRecord& record);

/// Records in each `submitted` adjustment the digest of the file that counts now, before a new download can replace
/// that file. Returns whether it changed any adjustment.
bool tie_times_to_files(std::vector<Adjustment>& adjustments, const ClassList& list, const Manifest& manifest);

/// Keeps only the student's `submitted` adjustment that is for this attempt. If there is none, the time of a file that
/// came before it becomes `not_before`. The first of `competing` is the latest, which a time without a file is for.
void keep_own_time(const StoredAttempt& attempt, const std::vector<CountedAttempt>& competing,
                   std::vector<Adjustment>& theirs, Arrival& arrival);

}  // namespace gridmark
