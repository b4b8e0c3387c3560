#include "course/intake/intake.h"

#include <algorithm>

#include "course/intake/blackboard_names.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kLargestMetadataBytes = 256 << 20;
constexpr std::size_t kLargestReceiptBytes = 1 << 20;

struct PlacedFiles {
  Placement placement;
  Bundle bundle;
};

/// By student, then by the label of the attempt.
using FilesByStudent = std::map<std::string, std::map<std::string, PlacedFiles>>;

/// Empty if it cannot be read, which costs only the student whose file it is.
std::string read_if_possible(const TreeEntry& entry, std::size_t most) {
  try {
    return entry.read(most);
  } catch (const Unreadable&) {
    return "";
  }
}

Survey survey_of(const fs::path& path) {
  Survey survey{.is_archive = !fs::is_directory(path)};
  fs::path metadata;
  const auto depth = [](const fs::path& of) { return std::distance(of.begin(), of.end()); };
  visit_tree(path, [&](const TreeEntry& entry) {
    if (entry.type == TreeEntry::Type::nameless || is_clutter(entry.path)) return;
    survey.entries.push_back({entry.path, entry.type == TreeEntry::Type::folder});
    if (entry.type != TreeEntry::Type::file) return;
    if (entry.modified && metadata.empty() && (!survey.packed || *entry.modified > survey.packed->clock))
      survey.packed = {*entry.modified};
    if (is_blackboard_receipt(entry.path.filename()))
      survey.records[entry.path] = read_if_possible(entry, kLargestReceiptBytes);
    // A deeper one is a student's own.
    if (entry.path.filename() == kGradescopeMetadata && (metadata.empty() || depth(entry.path) < depth(metadata))) {
      survey.records.erase(metadata);
      metadata = entry.path;
      if (entry.modified) survey.packed = {*entry.modified};
      survey.records[metadata] = entry.read(kLargestMetadataBytes);
    }
  });
  return survey;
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
  PlacedFiles& attempt =
      theirs.try_emplace(placement.record.label, PlacedFiles{placement, Bundle(folder)}).first->second;
  LmsRecord& record = attempt.placement.record;
  record.marked_late = record.marked_late || placement.record.marked_late;
  record.file_id = std::max(record.file_id, placement.record.file_id);
  attempt.bundle.add(name, entry);
}

bool accumulates(const PlacedFiles* attempt) {
  const LmsRecord& record = attempt->placement.record;
  return record.time && (record.lms == Lms::d2l || record.lms == Lms::blackboard);
}

/// In the order of their times, each with the files of the earlier ones that it lacks. Where times are missing, each
/// stands alone.
std::vector<const PlacedFiles*> accumulated(const std::map<std::string, PlacedFiles>& attempts) {
  std::vector<const PlacedFiles*> ordered;
  ordered.reserve(attempts.size());
  for (const auto& [label, attempt] : attempts) ordered.push_back(&attempt);
  if (!std::ranges::all_of(ordered, accumulates)) return ordered;
  std::ranges::stable_sort(ordered, {},
                           [](const PlacedFiles* attempt) { return attempt->placement.record.time->clock; });
  for (std::size_t i = 1; i < ordered.size(); ++i) ordered[i]->bundle.inherit_files(ordered[i - 1]->bundle);
  return ordered;
}

Submitter submitter_of(const std::map<std::string, PlacedFiles>& attempts, const Sought& sought) {
  const PlacedFiles& last = attempts.rbegin()->second;
  if (last.placement.record.lms == Lms::canvas) last.bundle.restore_header_names();
  Submitter submitter{last.placement.members, {}, last.bundle.names()};
  const std::vector<const PlacedFiles*> ordered = accumulated(attempts);
  const bool has_accumulated = std::ranges::all_of(ordered, accumulates);
  for (const PlacedFiles* attempt : ordered) {
    if (!has_accumulated) break;
    for (const std::string& name : attempt->bundle.lone_headers())
      submitter.lone_headers[name] = *attempt->placement.record.time;
  }
  for (const SoughtLab& wanted : sought.labs) {
    const auto has_its_function = [&](const SoughtLab& other) { return other.lab.function == wanted.lab.function; };
    const bool by_function = std::ranges::count_if(sought.labs, has_its_function) == 1;
    FileMatch earlier;
    for (const PlacedFiles* attempt : ordered) {
      FileMatch pick = attempt->bundle.pick(wanted, sought.all_labs, by_function);
      if (FileMatch renewed = pick.source ? FileMatch() : attempt->bundle.with_own_headers(earlier, wanted);
          !renewed.empty())
        pick = std::move(renewed);
      if (pick.empty()) continue;
      earlier = pick;
      LmsRecord record = attempt->placement.record;
      if (has_accumulated) record.as_of = ordered.back()->placement.record.time;
      submitter.handins[wanted.lab.id].push_back(
          {std::move(pick), std::move(record), attempt->placement.members, attempt->bundle.content_digest()});
    }
  }
  return submitter;
}

}  // namespace

Download read_download(const fs::path& path, const Sought& sought,
                       const std::function<void(const Download&, const Submitter&)>& receive) {
  const TempFolder scratch;
  FilesByStudent files;
  Download download;
  try {
    const Layout layout = detect_layout(survey_of(path), sought.roster);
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
          digest({download.digest, student, label, attempt.bundle.content_digest(), packed ? to_text(*packed) : ""});
      download.placed_files.insert(attempt.bundle.file_digests().begin(), attempt.bundle.file_digests().end());
    }
  }
  for (const auto& [student, attempts] : files) receive(download, submitter_of(attempts, sought));
  return download;
}

FileMatch read_handin(const fs::path& path, const SoughtLab& lab, const std::vector<std::string>& all_labs) {
  const TempFolder scratch;
  Bundle bundle(scratch.path());
  if (fs::is_directory(path)) {
    visit_tree(path, [&](const TreeEntry& entry) { bundle.add(entry.path, entry); });
  } else {
    bundle.add(path.filename(),
               {path, TreeEntry::Type::file, fs::file_size(path), [&](std::size_t) { return read_file(path); }});
  }
  return bundle.pick(lab, all_labs, true);
}

}  // namespace gridmark
