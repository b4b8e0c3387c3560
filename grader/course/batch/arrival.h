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

/// If a student's `submitted` adjustment was for an earlier file, removes it and keeps its time as `not_before`.
void set_aside_earlier_time(const StoredAttempt& attempt, std::vector<Adjustment>& theirs, Arrival& arrival);

}  // namespace gridmark
