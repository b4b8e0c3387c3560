// A run folder is what `grade --out` makes: the manifest (manifest.h), copies of the sources and rubrics, and the
// evidence and result of each submission. docs/formats.md lists the files. Each is a plain file that is replaced in one
// step, so the folder survives a killed process and works on a shared file system.
#pragma once

#include "course/gradebook/final_grade.h"
#include "course/run_folder/manifest.h"
#include "course/term/course.h"
#include "cuda/compile/source.h"
#include "lab/installation.h"

namespace gridmark {

enum class RunAccess : std::uint8_t {
  create,  ///< exclusive; the folder is made if it does not exist
  change,  ///< exclusive; the folder must exist
  share,   ///< shared with commands that read the folder, or that grade other submissions in it
};

struct SubmissionKey {
  std::string account, lab;
  std::string earlier_source;  ///< the digest of an earlier attempt's file; empty for the account's latest attempt
};

/// Whether this path is one of a run folder's own files, or lies inside one of its own subfolders.
bool is_record_of_a_run(const fs::path& file);

class RunFolder {
 public:
  /// Locks the folder and reads its manifest. Throws SetupError if it is in use, or is not a run folder.
  RunFolder(fs::path folder, RunAccess access);

  const fs::path& path() const { return path_; }

  Manifest manifest;
  void save_manifest() const;

  Course course;  ///< from the folder's copy of course.yaml; empty if it has none

  /// Loads the run folder's copy of the rubric, with the course's private seed and late policy applied.
  Rubric rubric(const Lab& lab) const;
  fs::path rubric_file(const std::string& lab) const { return path_ / "rubrics" / (lab + ".yaml"); }

  /// Returns the digest that names the stored copy. The sources of earlier attempts are kept.
  std::string store_source(const SubmissionKey& of, const Source& source) const;
  StoredFile file(const SubmissionKey& of) const;
  /// An empty source if the attempt has no file to grade. Nothing if the stored copy is lost or damaged.
  std::optional<Source> source(const SubmissionKey& of) const;

  /// Nothing if it is absent or damaged, as after a power failure. Grading then gathers it again.
  std::optional<Evidence> evidence(const SubmissionKey& of) const;
  void store_evidence(const SubmissionKey& of, const Evidence& evidence) const;
  std::optional<RawGrade> raw_grade(const SubmissionKey& of) const;
  /// Throws SetupError if the result is absent or damaged.
  Result result(const SubmissionKey& of) const;
  void store_result(const SubmissionKey& of, const Result& result, const Source& source) const;

  std::vector<Adjustment> adjustments() const;
  void save_adjustments(const std::vector<Adjustment>& adjustments) const;

  /// The card that Slurm jobs have used since the folder was last imported into or graded whole. Empty if none.
  std::string parts_card() const;
  /// The jobs share the folder and so may not write its manifest. The card has a file of its own.
  void record_parts_card(const std::string& card) const;
  void forget_parts_card() const;

  /// Writes a file in the folder, unless it has that content already. A new file is as private as the folder.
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
