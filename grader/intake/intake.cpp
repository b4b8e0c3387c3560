#include "intake/intake.h"

#include <algorithm>

#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kLargestMetadataBytes = 256 << 20;

struct Attempt {
  Placement placement;
  Bundle bundle;
};

/// By student, then by whatever tells their attempts apart.
using Attempts = std::map<std::string, std::map<std::string, Attempt>>;

Layout survey(const fs::path& path) {
  std::vector<ListedEntry> entries;
  std::string metadata;
  std::ptrdiff_t metadata_depth = PTRDIFF_MAX;
  visit_tree(path, [&](const TreeEntry& entry) {
    if (is_clutter(entry.path)) return;
    entries.push_back({entry.path, entry.type == TreeEntry::Type::folder});
    // A deeper one is a student's own.
    const std::ptrdiff_t depth = std::distance(entry.path.begin(), entry.path.end());
    if (entry.type == TreeEntry::Type::file && entry.path.filename() == kGradescopeMetadata && depth < metadata_depth) {
      metadata = entry.read(kLargestMetadataBytes);
      metadata_depth = depth;
    }
  });
  return detect_layout(entries, metadata, !fs::is_directory(path));
}

void sort_entry(const TreeEntry& entry, const Layout& layout, const fs::path& scratch, Attempts& attempts,
                Download& download) {
  auto [of_root, part] = std::mismatch(layout.root.begin(), layout.root.end(), entry.path.begin(), entry.path.end());
  if (is_clutter(entry.path) || part == entry.path.end()) return;
  const std::string top = *part++;
  const bool is_folder = part != entry.path.end() || entry.type == TreeEntry::Type::folder;
  const bool inside = of_root == layout.root.end() && top != ".." && top != "/";
  const std::optional<Placement> placement = inside ? layout.place(top, is_folder) : std::nullopt;
  if (!placement) {
    const bool expected = entry.type == TreeEntry::Type::folder || top == "index.html" || top == kGradescopeMetadata;
    if (!expected) download.strays.push_back(entry.path);
    return;
  }
  fs::path name = placement->file;
  for (; part != entry.path.end(); ++part) name /= *part;

  // D2L's folders are attempts even if their dates cannot be read.
  const std::string which = layout.lms == Lms::d2l ? top.substr(0, top.size() - placement->file.size())
                            : placement->time      ? to_text(*placement->time)
                                                   : "";
  auto& theirs = attempts[placement->student];
  const fs::path folder = scratch / placement->student / std::to_string(theirs.size());
  Attempt& attempt = theirs.try_emplace(which, Attempt{*placement, Bundle(folder)}).first->second;
  attempt.placement.marked_late |= placement->marked_late;
  attempt.bundle.add(name, entry);
}

std::optional<Handin> latest_handin(const std::map<std::string, Attempt>& attempts, const Lab& lab,
                                    const std::vector<std::string>& all_labs, bool by_function) {
  std::vector<Handin> handins;
  std::string delivery;
  for (const auto& [which, attempt] : attempts) {
    Pick pick = attempt.bundle.pick(lab, all_labs, by_function);
    if (pick.empty()) continue;
    delivery = digest({delivery, which, attempt.bundle.content_digest()});
    handins.push_back({std::move(pick), attempt.placement.time, attempt.placement.marked_late});
  }
  const auto is_before = [](const Handin& a, const Handin& b) {
    return a.time && b.time && a.time->since(*b.time).count() < 0;
  };
  if (handins.empty()) return std::nullopt;
  Handin latest = *std::ranges::max_element(handins, is_before);
  if (std::ranges::any_of(handins, [&](const Handin& other) {
        return !is_before(other, latest) && other.pick.source != latest.pick.source;
      })) {
    latest.pick = {.origin = latest.pick.origin,
                   .problem = "there are attempts that differ, and their times do not say which is the latest"};
  }
  latest.delivery = delivery;
  return latest;
}

}  // namespace

Download read_download(const fs::path& path, const std::vector<Lab>& labs, const std::vector<std::string>& all_labs,
                       const std::function<void(const Submitter&)>& receive) {
  const TempFolder scratch;
  Attempts attempts;
  Download download;
  try {
    const Layout layout = survey(path);
    download.lms = layout.lms;
    visit_tree(path, [&](const TreeEntry& entry) { sort_entry(entry, layout, scratch.path(), attempts, download); });
  } catch (const Unreadable& unreadable) {
    throw SetupError(path.string() + " " + unreadable.what());
  }
  if (attempts.empty()) {
    throw SetupError(
        path.string() +
        " holds no student folders, and is not a download of Canvas, Moodle, D2L, Blackboard or Gradescope");
  }
  for (const auto& [student, theirs] : attempts) {
    const Attempt& last = theirs.rbegin()->second;
    if (download.lms == Lms::canvas) last.bundle.restore_header_names();
    Submitter submitter{student, last.placement.members, {}, last.bundle.names(), download.lms};
    for (const Lab& lab : labs) {
      const bool by_function = std::ranges::count(labs, lab.function, &Lab::function) == 1;
      if (auto handin = latest_handin(theirs, lab, all_labs, by_function))
        submitter.handins[lab.id] = std::move(*handin);
    }
    receive(submitter);
  }
  return download;
}

Pick read_handin(const fs::path& path, const Lab& lab, const std::vector<std::string>& all_labs) {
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
