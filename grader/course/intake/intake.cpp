#include "course/intake/intake.h"

#include <algorithm>

#include "course/intake/lms_names.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kLargestMetadataBytes = 256 << 20;
constexpr std::size_t kLargestReceiptBytes = 1 << 20;

struct PlacedAttempt {
  Placement placement;
  AttemptFiles files;
};

/// By student, then by the label of the attempt.
using FilesByStudent = std::map<std::string, std::map<std::string, PlacedAttempt>>;

/// Empty if the entry cannot be read, so that one bad file does not stop the whole download.
std::string read_if_possible(const TreeEntry& entry, std::size_t most) {
  try {
    return entry.read(most);
  } catch (const Unreadable&) {
    return "";
  }
}

DownloadListing list_download(const fs::path& path) {
  DownloadListing download{.is_archive = !fs::is_directory(path)};
  fs::path metadata;
  const auto depth = [](const fs::path& of) { return std::distance(of.begin(), of.end()); };
  visit_tree(path, [&](const TreeEntry& entry) {
    if (entry.type == TreeEntry::Type::nameless || is_clutter(entry.path)) return;
    download.entries.push_back({entry.path, entry.type == TreeEntry::Type::folder});
    if (entry.type != TreeEntry::Type::file) return;
    if (entry.modified && metadata.empty() && (!download.packed || *entry.modified > download.packed->clock))
      download.packed = {*entry.modified};
    if (is_blackboard_receipt(entry.path.filename()))
      download.records[entry.path] = read_if_possible(entry, kLargestReceiptBytes);
    // Gradescope's own metadata is the one nearest the top. A deeper file of that name is a student's.
    if (entry.path.filename() == kGradescopeMetadata && (metadata.empty() || depth(entry.path) < depth(metadata))) {
      download.records.erase(metadata);
      metadata = entry.path;
      if (entry.modified) download.packed = {*entry.modified};
      download.records[metadata] = entry.read(kLargestMetadataBytes);
    }
  });
  return download;
}

Stray stray_of(const TreeEntry& entry) {
  const bool nameless = entry.type == TreeEntry::Type::nameless;
  const bool could_be_work =
      entry.type == TreeEntry::Type::file &&
      (is_program_name(entry.path) || is_notebook_name(entry.path) || is_archive_name(entry.path));
  return {nameless ? "an entry whose name cannot be decoded" : entry.path.string(),
          nameless || could_be_work ? file_digest(read_if_possible(entry, kLargestSourceBytes)) : ""};
}

void sort_entry(const TreeEntry& entry, const Layout& layout, const fs::path& scratch, FilesByStudent& files,
                Download& download) {
  if (entry.type == TreeEntry::Type::nameless) return download.strays.push_back(stray_of(entry));
  auto [of_root, part] = std::mismatch(layout.root.begin(), layout.root.end(), entry.path.begin(), entry.path.end());
  if (is_clutter(entry.path) || part == entry.path.end()) return;
  const std::string top = *part++;
  const auto placed = of_root == layout.root.end() ? layout.placements.find(top) : layout.placements.end();
  if (placed == layout.placements.end()) {
    const bool expected = entry.type == TreeEntry::Type::folder || top == "index.html" || top == kGradescopeMetadata;
    if (!expected) download.strays.push_back(stray_of(entry));
    return;
  }
  const Placement& placement = placed->second;
  fs::path name = placement.file;
  for (; part != entry.path.end(); ++part) name /= *part;

  auto& theirs = files[placement.members[0].key];
  const fs::path folder = scratch / placement.members[0].key / std::to_string(theirs.size());
  PlacedAttempt& attempt =
      theirs.try_emplace(placement.record.label, PlacedAttempt{placement, AttemptFiles(folder)}).first->second;
  LmsRecord& record = attempt.placement.record;
  record.marked_late = record.marked_late || placement.record.marked_late;
  record.file_id = std::max(record.file_id, placement.record.file_id);
  attempt.files.add(name, entry);
}

bool accumulates(const PlacedAttempt* attempt) {
  const LmsRecord& record = attempt->placement.record;
  return record.time && (record.lms == Lms::d2l || record.lms == Lms::blackboard);
}

/// Sorts D2L's or Blackboard's attempts by time, and gives each the files that it lacks from the earlier ones. Other
/// LMSs' attempts, and attempts without times, are returned as they are.
std::vector<const PlacedAttempt*> accumulated(const std::map<std::string, PlacedAttempt>& attempts) {
  std::vector<const PlacedAttempt*> ordered;
  ordered.reserve(attempts.size());
  for (const auto& [label, attempt] : attempts) ordered.push_back(&attempt);
  if (!std::ranges::all_of(ordered, accumulates)) return ordered;
  std::ranges::stable_sort(ordered, {},
                           [](const PlacedAttempt* attempt) { return attempt->placement.record.time->clock; });
  for (std::size_t i = 1; i < ordered.size(); ++i) ordered[i]->files.inherit_files(ordered[i - 1]->files);
  return ordered;
}

Submitter submitter_of(const std::map<std::string, PlacedAttempt>& attempts, const IntakeOptions& options) {
  const PlacedAttempt& last = attempts.rbegin()->second;
  if (last.placement.record.lms == Lms::canvas) last.files.restore_header_names();
  Submitter submitter{last.placement.members, {}, last.files.names()};
  const std::vector<const PlacedAttempt*> ordered = accumulated(attempts);
  const bool has_accumulated = std::ranges::all_of(ordered, accumulates);
  for (const PlacedAttempt* attempt : ordered) {
    if (!has_accumulated) break;
    for (const std::string& name : attempt->files.lone_headers())
      submitter.lone_headers[name] = *attempt->placement.record.time;
  }
  for (const LabWithStub& wanted : options.labs) {
    const auto has_its_function = [&](const LabWithStub& other) {
      return std::ranges::find_first_of(other.lab.functions, wanted.lab.functions, {}, &Function::name,
                                        &Function::name) != other.lab.functions.end();
    };
    const bool by_function = std::ranges::count_if(options.labs, has_its_function) == 1;
    FileMatch earlier;
    for (const PlacedAttempt* attempt : ordered) {
      FileMatch match = attempt->files.find_submission(wanted, options.all_labs, by_function);
      if (FileMatch renewed = match.source ? FileMatch() : attempt->files.with_own_headers(earlier, wanted);
          !renewed.empty())
        match = std::move(renewed);
      if (match.empty()) continue;
      earlier = match;
      LmsRecord record = attempt->placement.record;
      if (has_accumulated) record.as_of = ordered.back()->placement.record.time;
      submitter.attempts[wanted.lab.id].push_back(
          {std::move(match), std::move(record), attempt->placement.members, attempt->files.content_digest()});
    }
  }
  return submitter;
}

}  // namespace

Download read_download(const fs::path& path, const IntakeOptions& options,
                       const std::function<void(const Download&, const Submitter&)>& receive) {
  const TempFolder scratch;
  FilesByStudent files;
  Download download;
  try {
    const Layout layout = detect_layout(list_download(path), options.roster);
    download.lms = layout.lms;
    visit_tree(path, [&](const TreeEntry& entry) { sort_entry(entry, layout, scratch.path(), files, download); });
  } catch (const Unreadable& unreadable) {
    throw SetupError(path.string() + " " + unreadable.what());
  }
  if (files.empty()) {
    throw SetupError(
        path.string() +
        " holds no student folders, and is not a download of Canvas, Moodle, D2L, Blackboard or Gradescope");
  }
  for (const auto& [student, attempts] : files) {
    for (const auto& [label, attempt] : attempts) {
      const std::optional<Moment>& packed = attempt.placement.record.packed;
      download.digest =
          digest({download.digest, student, label, attempt.files.content_digest(), packed ? to_text(*packed) : ""});
      download.placed_files.insert(attempt.files.file_digests().begin(), attempt.files.file_digests().end());
    }
  }
  for (const auto& [student, attempts] : files) receive(download, submitter_of(attempts, options));
  return download;
}

FileMatch find_submission(const fs::path& path, const LabWithStub& lab, const std::vector<std::string>& all_labs) {
  const TempFolder scratch;
  AttemptFiles files(scratch.path());
  if (fs::is_directory(path)) {
    visit_tree(path, [&](const TreeEntry& entry) { files.add(entry.path, entry); });
  } else {
    files.add(path.filename(),
              {path, TreeEntry::Type::file, fs::file_size(path), [&](std::size_t) { return read_file(path); }});
  }
  return files.find_submission(lab, all_labs, true);
}

}  // namespace gridmark
