#include "course/intake/layout.h"

#include <algorithm>

#include "course/intake/file_tree.h"
#include "course/intake/lms_names.h"
#include "course/roster/names.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kLongestFolderName = 160;
/// A key followed by ".txt" names the student's feedback file, and must fit in 255 bytes.
constexpr std::size_t kLongestKey = 251;

FolderListing listing_under(const fs::path& root, const std::vector<ListedEntry>& entries) {
  FolderListing listing;
  for (const auto& [path, is_folder] : entries) {
    const auto [of_root, rest] = std::mismatch(root.begin(), root.end(), path.begin(), path.end());
    if (of_root != root.end() || rest == path.end() || *rest == ".." || *rest == "/") continue;
    listing[*rest] |= is_folder || std::next(rest) != path.end();
  }
  return listing;
}

/// Places a plain folder, or an archive, that is named after its student.
std::optional<Placement> place_folder(const std::string& name, bool is_folder) {
  if (!is_folder && (!is_archive_name(name) || is_compressed_source_name(name))) return std::nullopt;
  std::string student = is_folder ? name : fs::path(name).stem().string();
  if (!is_folder && student.ends_with(".tar")) student.resize(student.size() - 4);
  const bool is_fit =
      is_folder && printable(name) == name && name.find('\n') == std::string::npos && name.size() <= kLongestKey;
  Identity who{is_fit ? name : folder_name(student), {composed(student)}, composed(student)};
  who.person.add_id(IdKind::other, who.title);
  return Placement{{who}, {}, is_folder ? "" : name};
}

Placements place_each(const FolderListing& listing, std::optional<Placement> (*place)(const std::string&, bool)) {
  Placements placements;
  for (const auto& [name, is_folder] : listing) {
    if (std::optional<Placement> placement = place(name, is_folder)) placements[name] = std::move(*placement);
  }
  return placements;
}

/// How well a layout fits: first by the names that it places, then by how much of them it leaves to the students. A
/// student can imitate another LMS in a file's name, but only after the part that their own LMS wrote.
std::pair<std::size_t, std::size_t> fit_of(const Layout& layout) {
  std::size_t left_to_students = 0;
  for (const auto& [name, placement] : layout.placements) {
    if (layout.lms != Lms::canvas || is_surely_canvas(placement)) left_to_students += placement.file.size();
  }
  return {layout.placements.size(), left_to_students};
}

/// The LMS that fits best, if it places more names than half of the number of folders.
std::optional<Layout> lms_layout(const fs::path& root, const FolderListing& listing, const DownloadListing& download,
                                 const std::vector<Person>& roster) {
  std::map<std::string, std::string> receipts;
  for (const auto& [path, text] : download.records) {
    if (path.parent_path() == root) receipts[path.filename()] = text;
  }
  // The first wins a tie. Canvas is last, because its form of name is the easiest to match by chance.
  std::array<Layout, 4> layouts{{{Lms::moodle, root, place_each(listing, place_moodle)},
                                 {Lms::d2l, root, place_each(listing, place_d2l)},
                                 {Lms::blackboard, root, place_blackboard(listing, receipts, roster)},
                                 {Lms::canvas, root, place_canvas(listing, roster)}}};
  const auto folders = std::ranges::count_if(listing, [](const auto& entry) { return entry.second; });
  Layout& best = *std::ranges::max_element(layouts, {}, fit_of);
  if (2 * std::ssize(best.placements) <= folders) return std::nullopt;
  if (best.lms == Lms::moodle) {
    for (auto& [name, placement] : best.placements) placement.record.packed = download.packed;
  }
  return std::move(best);
}

Layout gradescope_layout(const fs::path& root, const FolderListing& listing, const std::string& metadata,
                         const DownloadListing& download) {
  Placements placements = read_gradescope_metadata(metadata);
  for (auto& [name, placement] : placements) placement.record.packed = download.packed;
  placements.merge(place_each(listing, place_folder));
  return {Lms::gradescope, root, std::move(placements)};
}

bool holds_only_students(const FolderListing& listing) {
  const auto is_work = [](const auto& entry) {
    return !entry.second && (is_program_name(entry.first) || is_notebook_name(entry.first));
  };
  return std::ranges::none_of(listing, is_work) && !place_each(listing, place_folder).empty();
}

}  // namespace

Layout detect_layout(const DownloadListing& download, const std::vector<Person>& roster) {
  fs::path root, plain_root;
  while (true) {
    const FolderListing listing = listing_under(root, download.entries);
    if (const auto metadata = download.records.find(root / kGradescopeMetadata); metadata != download.records.end())
      return gradescope_layout(root, listing, metadata->second, download);
    if (std::optional<Layout> layout = lms_layout(root, listing, download, roster)) return *layout;
    if (download.is_archive && plain_root == root.parent_path() && holds_only_students(listing)) plain_root = root;
    if (listing.size() != 1 || !listing.begin()->second)
      return {Lms::folders, plain_root, place_each(listing_under(plain_root, download.entries), place_folder)};
    root /= listing.begin()->first;
  }
}

std::string folder_name(const std::string& text) {
  const std::string whole = composed(text);
  std::string name = printable(whole);
  std::ranges::replace_if(
      name, [](char letter) { return letter == '/' || letter == '\n' || letter == '\t'; }, '_');
  if (name.size() > kLongestFolderName) return digest({whole});
  if (name.empty() || name.starts_with('.')) name.insert(0, "_");
  return name == whole ? name : name + "~" + digest({whole}).substr(0, 6);
}

}  // namespace gridmark
