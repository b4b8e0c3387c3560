// When the work that counts came in, by the download, the worksheet that is being filled in, and the staff.
#pragma once

#include "course/enrolment/counted_attempt.h"
#include "course/roster/worksheet.h"

namespace gridmark {

/// As the download gave it. A file of the staff's that is one of the student's own attempts came when that did.
Arrival arrival_of(const CountedAttempt& counted, const Manifest& manifest, const std::string& lab);

/// Adds what a worksheet's row says. False if the row shows that they have handed in again since.
bool take_worksheet_time(const WorksheetEntry& entry, const CountedAttempt& counted,
                         const std::vector<StoredAttempt>& attempts, Arrival& arrival);

/// Whether Moodle's time for the work is after that of the archive that it came in, so that it is other work's.
bool is_after_its_download(const Arrival& arrival, const LmsRecord& record);

/// Ties each time that the staff have given to the file that counts now, before a download can replace that. Returns
/// whether there was any to tie.
bool tie_times_to_files(std::vector<Adjustment>& adjustments, const ClassList& list, const Manifest& manifest);

/// Takes out of `theirs` a time that was given for another file. It is only a bound for this one.
void set_aside_earlier_time(const StoredAttempt& attempt, std::vector<Adjustment>& theirs, Arrival& arrival);

}  // namespace gridmark
