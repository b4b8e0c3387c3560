#pragma once

#include <optional>
#include <set>
#include <vector>

#include "course/intake/file_tree.h"
#include "cuda/compile/source.h"
#include "lab/installation.h"

namespace gridmark {

/// The answer to a search for one lab's submission among a student's files.
struct FileMatch {
  std::optional<Source> source;
  std::string origin;   ///< the file's path; empty if the file may be inside an archive that cannot be read
  std::string problem;  ///< why there is no source, if there may have been one
  bool too_large = false;
  bool untouched = false;   ///< the source is the lab's stub, apart from comments and layout
  std::string build_doubt;  ///< why a failed build might not be the student's mistake

  bool empty() const { return !source && problem.empty() && !too_large; }
};

/// A digest of the start of a file's content, which recognises the file under any name.
std::string file_digest(std::string_view content);

struct LabWithStub {
  Lab lab;
  std::string stub;  ///< the `bare_code` of the file that students start from; empty if there is none
};

LabWithStub lab_with_stub(const Lab& lab, const Installation& installation);

/// The source files of one attempt, with archives and notebooks unpacked, in a scratch folder.
class AttemptFiles {
 public:
  explicit AttemptFiles(fs::path folder) : folder_(std::move(folder)) {}

  /// Adds the entry under this name. If it cannot be read, `find_submission` reports that later.
  void add(const fs::path& name, const TreeEntry& entry);
  /// Copies "tile-1.h" to "tile.h". Canvas renames a file that it has seen before, which would break its #include.
  void restore_header_names() const;

  /// Copies the files that this attempt lacks from an earlier one. D2L and Blackboard let students add files later.
  void inherit_files(const AttemptFiles& earlier) const;
  /// The file names of the attempt's headers if it has no .cu file, and otherwise none.
  std::set<std::string> lone_headers() const;
  /// An earlier attempt's submission, read again with this attempt's headers. Empty if they change nothing.
  FileMatch with_own_headers(const FileMatch& earlier, const LabWithStub& wanted) const;

  /// Finds the file named after the lab or, if `by_function`, one that defines the lab's function. A file named after
  /// another of `all_labs` is never taken. A stub counts only if no other file could be the work.
  FileMatch find_submission(const LabWithStub& wanted, const std::vector<std::string>& rivals, bool by_function) const;
  /// The first few names, for the staff to see when a lab's file is missing.
  const std::vector<std::string>& names() const { return names_; }
  /// A digest of the source files and of the unreadable entries, which does not depend on their order.
  std::string content_digest() const;
  /// The `file_digest` of each file that could be work.
  const std::set<std::string>& file_digests() const { return file_digests_; }

 private:
  void take(const fs::path& within, const fs::path& name, const TreeEntry& entry, int depth);
  void take_notebook(const fs::path& path, const std::string& bytes);
  void keep(const fs::path& name, const std::string& text);
  /// Writes a file into the scratch folder, and returns the name that it got there.
  fs::path write(fs::path name, const std::string& text);
  bool is_stub(const fs::path& name, const LabWithStub& wanted) const;
  /// A message if a file without the .cu extension defines the lab's function, and otherwise empty.
  std::string misnamed_work(const LabWithStub& wanted) const;
  std::string build_doubt(const Source& source) const;
  /// Reads the first candidate. The match has only a problem if the candidates differ.
  FileMatch only_of(const std::vector<fs::path>& candidates, const LabWithStub& wanted) const;

  fs::path folder_;
  std::vector<fs::path> programs_;  ///< the .cu files
  std::vector<fs::path> others_;    ///< the other source files
  /// Files that count only if no .cu file has work: a .cu.txt, or a notebook's cell that a later cell overwrites.
  std::vector<fs::path> fallbacks_;
  std::vector<std::string> names_, problems_;
  std::set<std::string> digests_, file_digests_;
  std::set<std::string> file_names_;  ///< the names of all files, kept or not, without their folders
  std::uint64_t entries_ = 0, expanded_bytes_ = 0, kept_bytes_ = 0;
};

}  // namespace gridmark
