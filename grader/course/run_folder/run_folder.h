// A run is a folder of plain files, each replaced in one step, so it survives a kill and works on a shared file system.
// docs/formats.md lists them.
#pragma once

#include "course/gradebook/final_grade.h"
#include "course/run_folder/manifest.h"
#include "cuda/compile/source.h"
#include "lab/installation.h"

namespace gridmark {

enum class RunAccess : std::uint8_t {
  create,  ///< sole use, of a new folder or an earlier run
  change,  ///< sole use of an earlier run
  share,   ///< beside others that read it, or that grade other submissions
};

struct SubmissionKey {
  std::string account, lab;
};

/// Whether this is one of the files that a run keeps, or would lie among them.
bool is_record_of_a_run(const fs::path& file);

class RunFolder {
 public:
  /// Throws SetupError if it is in use, or is not a run.
  RunFolder(fs::path folder, RunAccess access);

  const fs::path& path() const { return path_; }

  Manifest manifest;
  void save_manifest() const;

  /// The run's own copy of the rubric, with its private inputs.
  Rubric rubric(const Lab& lab) const;
  fs::path rubric_file(const std::string& lab) const { return path_ / "rubrics" / (lab + ".yaml"); }

  /// Returns its digest. Earlier attempts stay beside it.
  std::string store_source(const SubmissionKey& of, const Source& source) const;
  /// The file that counts of an account's attempts.
  StoredFile file(const SubmissionKey& of) const;
  /// Empty if there is none to grade. Nothing if the run's copy is lost or damaged.
  std::optional<Source> source(const SubmissionKey& of) const;

  std::optional<Evidence> evidence(const SubmissionKey& of) const;
  void store_evidence(const SubmissionKey& of, const Evidence& evidence) const;
  std::optional<RawGrade> raw_grade(const SubmissionKey& of) const;
  /// Throws SetupError if the result is absent or damaged.
  Result result(const SubmissionKey& of) const;
  void store_result(const SubmissionKey& of, const Result& result, const Source& source) const;

  std::vector<Adjustment> adjustments() const;
  void save_adjustments(const std::vector<Adjustment>& adjustments) const;

  /// The card that the parts of a Slurm array have used since the run was last finished. Empty if there is none.
  std::string parts_card() const;
  /// Parts share the run, so they cannot write its manifest.
  void record_parts_card(const std::string& card) const;
  void forget_parts_card() const;

  /// Writes a file of the run, unless it already holds that. A new one is as private as the run's folder.
  void put(const fs::path& relative, const std::string& content) const;

 private:
  void remove_drafts() const;

  fs::path path_;
  Descriptor lock_;
};

/// Copies what an instructor's own course has for this lab into the run folder's course/, so that the run folder can be
/// graded without that course.
void keep_course(const Installation& installation, const std::string& lab, const RunFolder& run);
/// The installation with the run folder's course/ as its course. That folder need not exist yet.
Installation with_kept_course(Installation installation, const fs::path& run);
/// Makes the run folder's course/, if there is one, the course of an installation that has none.
void use_kept_course(const fs::path& run, Installation& installation);

}  // namespace gridmark
