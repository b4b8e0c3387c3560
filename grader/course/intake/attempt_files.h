#pragma once

#include <optional>
#include <set>
#include <vector>

#include "course/intake/file_tree.h"
#include "cuda/compile/source.h"
#include "lab/installation.h"

namespace gridmark {

/// The search for one lab's file among what was handed in.
struct FileMatch {
  std::optional<Source> source;
  std::string origin;   ///< where the file was; empty if it may be in something that cannot be read
  std::string problem;  ///< why there is no source, if there may have been one
  bool too_large = false;
  bool untouched = false;   ///< the source is the lab's stub, but for its comments and layout
  std::string build_doubt;  ///< why a failure to build may not be the student's doing

  bool empty() const { return !source && problem.empty() && !too_large; }
};

/// Tells a file by the start of its content, whatever it is called.
std::string file_digest(std::string_view content);

/// A lab whose files are looked for.
struct LabWithStub {
  Lab lab;
  std::string stub;  ///< the `bare_code` of what students were given; empty if there is none
};

LabWithStub lab_with_stub(const Lab& lab, const Installation& installation);

/// What one student handed in at one time: its text files, with archives and notebooks unpacked, in a scratch folder.
class AttemptFiles {
 public:
  explicit AttemptFiles(fs::path folder) : folder_(std::move(folder)) {}

  /// Takes the entry under this name. What is wrong with it is kept for `find_submission` to report.
  void add(const fs::path& name, const TreeEntry& entry);
  /// Canvas renames a file that it has seen before, which would break the line that includes it.
  void restore_header_names() const;

  /// D2L and Blackboard keep what was sent earlier, so a header may have come on its own.
  void inherit_files(const AttemptFiles& earlier) const;
  /// The names of its source files, without their folders, if none of them is a .cu file.
  std::set<std::string> lone_headers() const;
  /// An earlier match, with the headers of this bundle. Empty unless they change it.
  FileMatch with_own_headers(const FileMatch& earlier, const LabWithStub& wanted) const;

  /// The file named after the lab or, failing that, the one that defines its function. A stub counts only if nothing
  /// beside it could be the work. `rivals` are all the labs there
  /// are, whose files it never takes. `by_function` is false if another lab being graded has the same function.
  FileMatch find_submission(const LabWithStub& wanted, const std::vector<std::string>& rivals, bool by_function) const;
  /// The first few names, for someone who has to settle a missing file.
  const std::vector<std::string>& names() const { return names_; }
  /// Of the source files and of what could not be read, in whatever order they came.
  std::string content_digest() const;
  /// Of each file that could be work, without its name.
  const std::set<std::string>& file_digests() const { return file_digests_; }

 private:
  void take(const fs::path& within, const fs::path& name, const TreeEntry& entry, int depth);
  void take_notebook(const fs::path& path, const std::string& bytes);
  void keep(const fs::path& name, const std::string& text);
  /// Returns the name that it has in the folder.
  fs::path write(fs::path name, const std::string& text);
  bool is_stub(const fs::path& name, const LabWithStub& wanted) const;
  /// Says which file with another extension defines the lab's function, if any does.
  std::string misnamed_work(const LabWithStub& wanted) const;
  std::string build_doubt(const Source& source) const;
  /// A problem, unless all of the candidates are the same.
  FileMatch only_of(const std::vector<fs::path>& candidates, const LabWithStub& wanted) const;

  fs::path folder_;
  std::vector<fs::path> programs_;  ///< the .cu files
  std::vector<fs::path> others_;    ///< the other source files
  /// What counts only where no .cu file is work: a .cu.txt, and a notebook's cell that a later one writes over.
  std::vector<fs::path> fallbacks_;
  std::vector<std::string> names_, problems_;
  std::set<std::string> digests_, file_digests_;
  std::set<std::string> file_names_;  ///< of all files, kept or not, without their folders
  std::uint64_t entries_ = 0, expanded_bytes_ = 0, kept_bytes_ = 0;
};

}  // namespace gridmark
