#include "course/batch/build_gradebook.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "course/batch/arrival.h"
#include "course/batch/kept_course.h"
#include "course/enrolment/counted_attempt.h"
#include "course/roster/groups.h"
#include "course/roster/names.h"
#include "course/run_folder/attempt_order.h"
#include "course/run_folder/roster_history.h"
#include "score/score.h"
#include "support/errors.h"
#include "support/parallel.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// By account and earlier source.
using RawGrades = std::map<std::pair<std::string, std::string>, RawGrade>;

RawGrades read_raw_grades(const RunFolder& run, const std::vector<SubmissionKey>& graded, const std::string& lab) {
  std::vector<SubmissionKey> submissions;
  std::ranges::copy_if(graded, std::back_inserter(submissions), [&](const SubmissionKey& of) { return of.lab == lab; });
  RawGrades grades;
  for (const SubmissionKey& submission : submissions) grades[{submission.account, submission.earlier_source}];
  parallel_for(submissions.size(), usable_cores(), [&](std::size_t i) {
    const std::optional<RawGrade> grade = run.raw_grade(submissions[i]);
    if (!grade)
      throw SetupError("the result of " + submissions[i].account +
                       " is missing or damaged; run `gridmark grade` again");
    grades.at({submissions[i].account, submissions[i].earlier_source}) = *grade;
  });
  return grades;
}

RawGrade raw_grade_of(const CountedAttempt& counted, const std::optional<SubmissionKey>& key, const RawGrades& grades,
                      double maximum) {
  if (!key) return {Verdict::unjudged, std::nullopt, maximum, counted.attempt->file().problem};
  const auto graded = grades.find({key->account, key->earlier_source});
  RawGrade grade{Verdict::unjudged, std::nullopt, maximum, counted.conflict};
  if (counted.conflict.empty() && graded != grades.end()) {
    grade = graded->second;
  } else if (counted.conflict.empty()) {
    grade.first_finding = "only the sheet shows that " + counted.account + " counts; grade again with it as --roster";
  }
  return grade;
}

double extra_points(const Rubric& rubric, bool is_timed) {
  double points = 0;
  for (const Criterion& criterion : rubric.criteria) {
    if (criterion.extra && (is_timed || criterion.kind != CriterionKind::speed)) points += criterion.points;
  }
  return points;
}

bool has_action(const std::vector<Adjustment>& adjustments, Action action) {
  return std::ranges::count(adjustments, action, &Adjustment::action) > 0;
}

class GradebookBuilder {
 public:
  GradebookBuilder(const RunFolder& run, const std::optional<ExportSheet>& sheet)
      : run_(run),
        manifest_(run.manifest),
        sheet_(sheet),
        list_(sheet ? make_class_list(manifest_, sheet->roster.people, sheet->mappings) : make_class_list(manifest_)),
        graded_(submissions_to_grade(run, manifest_.labs)) {
    gradebook_.notes = list_.notes;
    gradebook_.has_doubtful_group = may_number_teams_from_zero(people_of(manifest_.roster));
    for (const StrayWork& stray : manifest_.strays) gradebook_.stray_work.push_back(stray.name);
  }

  /// Assigns each adjustment to its student, under any key that they have had. One for a group goes to each member.
  void take_adjustments(const std::vector<Adjustment>& decided) {
    std::map<std::string, std::vector<const Group*>> groups;
    for (const Group& group : list_.groups) {
      for (const std::string& account : group.accounts) groups[account].push_back(&group);
    }
    const StudentIndex students(list_.people);
    std::map<std::string, std::size_t> strangers;
    for (const Adjustment& adjustment : decided) {
      if (!manifest_.labs.contains(adjustment.lab)) throw SetupError("this run has no lab `" + adjustment.lab + "`");
      if (groups.contains(adjustment.student)) {
        adjust_members(groups[adjustment.student], adjustment);
        continue;
      }
      std::optional<std::size_t> student = students.find(adjustment.student);
      if (!student) {
        const auto [entry, is_new] = strangers.emplace(adjustment.student, list_.people.size());
        if (is_new) list_.people.push_back({{adjustment.student, {}, {adjustment.student}, RosterStatus::dropped}});
        student = entry->second;
      }
      adjustments_[*student].push_back(adjustment);
    }
    for (auto& [student, theirs] : adjustments_) {
      for (Adjustment& adjustment : theirs) adjustment.student = list_.people[student].student;
      theirs = in_force(theirs);
      gradebook_.adjustments.insert(gradebook_.adjustments.end(), theirs.begin(), theirs.end());
    }
  }

  Gradebook build(const Installation& installation) && {
    gradebook_.slip_days = run_.course.slip_days;
    gradebook_.order = run_.course.in_order({manifest_.labs.begin(), manifest_.labs.end()});
    for (const ClassMember& person : list_.people) gradebook_.rows.push_back({person, {}, {}, {gradebook_.slip_days}});
    for (const std::string& lab : gradebook_.order) add_lab(lab, installation);
    add_course_notes(installation);
    std::vector<GradebookRow> rows;
    for (std::size_t i = 0; i < list_.people.size(); ++i) {
      GradebookRow& row = gradebook_.rows[i];
      const bool is_gone = row.roster_status == RosterStatus::dropped && list_.people[i].accounts.empty() &&
                           adjustments_[i].empty() && !row.sheet_entry;
      row.remark = remark_on(row, list_.people[i]);
      if (!is_gone) rows.push_back(std::move(row));
    }
    gradebook_.rows = std::move(rows);
    return std::move(gradebook_);
  }

 private:
  void adjust_members(const std::vector<const Group*>& groups, const Adjustment& adjustment) {
    for (const Group* group : groups) {
      if (group->lab != adjustment.lab) continue;
      for (const std::size_t member : group->members) adjustments_[member].push_back(adjustment);
    }
  }

  void add_lab(const std::string& lab, const Installation& installation) {
    const Rubric rubric = run_.rubric(installation.lab(lab));
    BackendScope scope{!manifest_.card.empty() && installation.solution_file(lab, Solution::reference)};
    if (manifest_.sampled_cases.contains(lab)) scope.sampled_cases = manifest_.sampled_cases.at(lab);
    const double maximum = maximum_score(rubric, scope);
    gradebook_.labs[lab] = maximum + rubric.manual_points;

    const RawGrades grades = read_raw_grades(run_, graded_, lab);
    const CourseLab entry = run_.course.lab(lab);
    if (entry.leaderboard) gradebook_.ranked_labs.push_back(lab);
    const LabRules rules{rubric, maximum, extra_points(rubric, !manifest_.card.empty()), entry.most_slip_days,
                         entry.attempt == AttemptRule::best};
    const std::vector<std::vector<CountedAttempt>> competing = competing_attempts(lab, list_, run_);
    std::size_t timeless = 0;
    for (std::size_t i = 0; i < competing.size(); ++i) {
      const bool has_no_time = set_grade(i, competing[i], lab, rules, grades);
      if (has_no_time) ++timeless;
    }
    if (timeless > 0) {
      gradebook_.notes.push_back(
          fmt::format("{}: the work of {} has no time, so no late penalty applies; give Moodle's worksheet as "
                      "--roster, or use `adjust --submitted`",
                      lab, counted(timeless, "student")));
    }
  }

  void add_course_notes(const Installation& installation) {
    std::vector<std::string>& notes = gradebook_.notes;
    std::ranges::copy(stale_copies(installation, run_, {kCourseFile}), std::back_inserter(notes));
    const Course& course = run_.course;
    for (const std::string& lab : gradebook_.order) {
      if (!course.file.empty() && !course.lists(lab))
        notes.push_back(lab + " is not in course.yaml, so only its rubric applies to it");
    }
    std::vector<std::string> absent, skipped;
    for (const CourseLab& lab : course.labs) {
      if (lab.most_slip_days == 0 || course.slip_days == 0) continue;
      if (manifest_.labs.contains(lab.id)) {
        skipped = absent;
      } else if (lab.late.due) {
        absent.push_back(lab.id);
      }
    }
    if (!skipped.empty()) {
      notes.push_back(fmt::format("slip days spent on {} are not counted; grade the whole term with the same --out",
                                  fmt::join(skipped, ", ")));
    }
    if (!gradebook_.ranked_labs.empty() && manifest_.card.empty())
      notes.emplace_back("the leaderboard is empty, as this run was not graded on a GPU");
  }

  std::vector<Candidate> candidates_of(const std::vector<CountedAttempt>& competing, const std::string& lab,
                                       const std::vector<Adjustment>& theirs, const RawGrades& grades,
                                       double maximum) const {
    std::vector<Candidate> candidates;
    for (const CountedAttempt& counted : competing) {
      Candidate candidate{raw_grade_of(counted, submission_of(counted, lab, run_), grades, maximum), theirs,
                          attempt_text(*counted.attempt), counted.attempt->file().untouched};
      candidate.raw.arrival = arrival_of(counted, manifest_, lab);
      keep_own_time(*counted.attempt, competing, candidate.adjustments, candidate.raw.arrival);
      candidates.push_back(std::move(candidate));
    }
    return candidates;
  }

  /// Sets person `i`'s grade for the lab. Returns true if a late policy applies, but the attempt has no time to judge
  /// by.
  bool set_grade(std::size_t i, const std::vector<CountedAttempt>& competing, const std::string& lab,
                 const LabRules& rules, const RawGrades& grades) {
    const ClassMember& person = list_.people[i];
    std::vector<Adjustment> theirs = adjustments_[i];
    std::erase_if(theirs, [&](const Adjustment& adjustment) { return adjustment.lab != lab; });
    const bool has_score = has_action(theirs, Action::override);
    const std::string outdated =
        "was changed in Moodle after the download; grade a new download with its worksheet as --roster";
    LabGrade& grade = gradebook_.rows[i].labs[lab];
    if (competing.empty()) {
      grade = {final_grade(std::nullopt, rules.rubric, theirs, rules.maximum)};
      if (has_unseen_work(person, lab) && !has_score) grade.hold = outdated + ", or use `adjust --override`";
      return false;
    }
    std::vector<Candidate> candidates = candidates_of(competing, lab, theirs, grades, rules.maximum);
    Arrival& latest = candidates[0].raw.arrival;
    const bool is_outdated = !take_sheet_time(person, competing[0], lab, latest) ||
                             is_after_its_download(latest, competing[0].attempt->record);
    // An extension is the student's, though the LMS reports it with their latest attempt.
    for (Candidate& candidate : candidates) {
      if (latest.extension) candidate.raw.arrival.extension = latest.extension;
    }
    const ChosenAttempt chosen = choose_attempt(candidates, rules, gradebook_.rows[i].slip_days_left);
    grade = {chosen.grade};
    grade.hold = chosen.hold;
    grade.may_be_beaten = !chosen.hold.empty();
    if (is_outdated && !has_action(candidates[0].adjustments, Action::submitted) && !has_score)
      grade.hold = outdated + ", or use `adjust --submitted`";

    const CountedAttempt& counted = competing[chosen.index];
    const Arrival& arrival = grade.raw->arrival;
    const bool has_time = has_action(candidates[chosen.index].adjustments, Action::submitted);
    if (grade.late.days > 0 && grade.hold.empty() && arrival.time && !counted.attempt->record.time && !has_time) {
      grade.late.doubt = "it is late by the worksheet, which the gradebook knows only if it is given as --roster";
    }
    grade.submitter = counted.account;
    if (const auto key = submission_of(counted, lab, run_)) grade.earlier_source = key->earlier_source;
    grade.possible_group = possible_group_name(person, lab, list_, manifest_);
    if (std::ranges::count(person.accounts, counted.account) == 0 && counted.conflict.empty())
      grade.notes.insert(grade.notes.begin(), "the group's file, from " + counted.account);
    grade.is_stub = counted.attempt->file().untouched;
    if (!has_score && !grade.excused) grade.conflict = counted.conflict;
    const bool is_timeless = !arrival.time && arrival.unread_time.empty() && !arrival.marked_late;
    return rules.rubric.late && grade.late.days && is_timeless && !has_time && !has_score &&
           counted.attempt->record.lms != Lms::canvas;
  }

  /// Whether the sheet is the worksheet of the Moodle assignment that this attempt came from, so that its times apply.
  bool is_of_the_sheet(const ClassMember& person, const CountedAttempt& counted, const std::string& lab) const {
    if (!person.sheet_entry || sheet_->roster.worksheet.empty() || std::ranges::count(sheet_->labs, lab) == 0)
      return false;
    // Grades from a run folder of version 1 must not change until their download is graded again.
    if (counted.attempt->record.lms != Lms::moodle || counted.attempt->version_1_delivery) return false;
    const Account& account = manifest_.accounts.at(counted.account);
    const auto came_apart = [&](const std::string& other) {
      const auto attempts = account.attempts.find(other);
      return attempts != account.attempts.end() &&
             std::ranges::count(attempts->second, counted.attempt->content, &StoredAttempt::content) == 0;
    };
    if (std::ranges::any_of(sheet_->labs, came_apart)) return false;
    const Person& listed = sheet_->roster.people[*person.sheet_entry];
    const auto owner = list_.owners.find(counted.account);
    return owner != list_.owners.end() ? !differ_in(IdKind::moodle, owner->second, listed)
                                       : plain_letters(account.title) == plain_letters(listed.group);
  }

  /// Adds the sheet's times to `arrival`. Returns false if the sheet shows a newer attempt than the counted one.
  bool take_sheet_time(const ClassMember& person, const CountedAttempt& counted, const std::string& lab,
                       Arrival& arrival) const {
    return !is_of_the_sheet(person, counted, lab) ||
           take_worksheet_time(sheet_->roster.worksheet[*person.sheet_entry], counted,
                               manifest_.accounts.at(counted.account).attempts.at(lab), arrival);
  }

  /// Whether the worksheet shows that the student handed something in, though no download had any file of theirs.
  bool has_unseen_work(const ClassMember& person, const std::string& lab) const {
    if (!person.sheet_entry || sheet_->roster.worksheet.empty()) return false;
    const WorksheetEntry& entry = sheet_->roster.worksheet[*person.sheet_entry];
    const auto is_of_this_sheet = [&](const std::string& account) {
      return !differ_in(IdKind::moodle, list_.owners.at(account), sheet_->roster.people[*person.sheet_entry]);
    };
    const auto has_sent_files = [&](std::size_t group) {
      return list_.groups[group].lab == lab && !list_.groups[group].accounts.empty();
    };
    return (entry.submitted || !entry.unread_time.empty()) && !entry.is_unsubmitted &&
           std::ranges::none_of(person.accounts, is_of_this_sheet) &&
           std::ranges::none_of(person.groups, has_sent_files);
  }

  std::string remark_on(const GradebookRow& row, const ClassMember& person) const {
    std::vector<std::string> remarks, file_names;
    for (const std::string& key : person.accounts)
      std::ranges::copy(manifest_.accounts.at(key).file_names, std::back_inserter(file_names));
    if (std::ranges::none_of(row.labs, [](const auto& lab) { return lab.second.raw.has_value(); })) {
      remarks.push_back(file_names.empty() ? "nothing handed in"
                                           : fmt::format("no lab's file is among {}", fmt::join(file_names, ", ")));
    }
    if (row.roster_status == RosterStatus::unmatched)
      remarks.emplace_back("matches no one on the roster, or more than one");
    if (row.roster_status == RosterStatus::dropped) remarks.emplace_back("is no longer on the roster");
    return fmt::format("{}", fmt::join(remarks, "; "));
  }

  const RunFolder& run_;
  const Manifest& manifest_;
  const std::optional<ExportSheet>& sheet_;
  ClassList list_;
  std::vector<SubmissionKey> graded_;
  std::map<std::size_t, std::vector<Adjustment>> adjustments_;  ///< by index in `list_.people`
  Gradebook gradebook_;
};

}  // namespace

Gradebook build_gradebook(const RunFolder& run, const Installation& installation,
                          const std::vector<Adjustment>& decided, const std::optional<ExportSheet>& sheet) {
  if (!run.manifest.finished)
    throw SetupError(run.path().string() + " is not fully graded; run `gridmark grade` again to finish it");
  GradebookBuilder builder(run, sheet);
  try {
    builder.take_adjustments(decided);
  } catch (const SetupError& error) {
    throw SetupError((run.path() / "adjustments.csv").string() + ": " + error.what());
  }
  return std::move(builder).build(installation);
}

}  // namespace gridmark
