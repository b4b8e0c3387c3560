#include "intake/layout.h"

#include <algorithm>

#include "intake/lms_names.h"
#include "intake/tree.h"
#include "people/names.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kLongestFolderName = 160;

/// Whether each name directly under `root` is a folder's.
using Level = std::map<std::string, bool>;

Level level_under(const fs::path& root, const std::vector<ListedEntry>& entries) {
  Level level;
  for (const auto& [path, is_folder] : entries) {
    const auto [of_root, rest] = std::mismatch(root.begin(), root.end(), path.begin(), path.end());
    if (of_root != root.end() || rest == path.end() || *rest == ".." || *rest == "/") continue;
    level[*rest] |= is_folder || std::next(rest) != path.end();
  }
  return level;
}

/// A student's folder, or an archive that stands for one.
std::optional<Placement> place_folder(const std::string& name, bool is_folder) {
  if (!is_folder && !is_archive_name(name)) return std::nullopt;
  std::string student = is_folder ? name : fs::path(name).stem().string();
  if (!is_folder && student.ends_with(".tar")) student.resize(student.size() - 4);
  return Placement{is_folder && is_utf8(name) ? name : folder_name(student),
                   {{composed(student), {composed(student)}}},
                   {},
                   false,
                   is_folder ? "" : name};
}

/// The LMS that accounts for more of these names than plain folders do.
std::optional<Layout> lms_layout(const fs::path& root, const Level& level) {
  const auto fitting = [&](const Layout& layout) {
    return std::ranges::count_if(
        level, [&](const auto& entry) { return layout.place(entry.first, entry.second).has_value(); });
  };
  // Canvas comes last, since its names are the least particular.
  const std::array<Layout, 4> layouts{{{Lms::moodle, root, place_moodle},
                                       {Lms::d2l, root, place_d2l},
                                       {Lms::blackboard, root, place_blackboard},
                                       {Lms::canvas, root, place_canvas}}};
  const auto folders = std::ranges::count_if(level, [](const auto& entry) { return entry.second; });
  const Layout& best = *std::ranges::max_element(layouts, {}, fitting);
  return 2 * fitting(best) > folders ? std::optional(best) : std::nullopt;
}

Layout gradescope_layout(const fs::path& root, const std::string& metadata) {
  return {Lms::gradescope, root,
          [placements = read_gradescope_metadata(metadata)](const std::string& name, bool is_folder) {
            const auto found = placements.find(name);
            return found == placements.end() ? place_folder(name, is_folder) : found->second;
          }};
}

bool holds_only_students(const Level& level) {
  const auto is_work = [](const auto& entry) {
    const std::string extension = lower_case(fs::path(entry.first).extension());
    return !entry.second && (extension == ".cu" || extension == ".ipynb");
  };
  return std::ranges::none_of(level, is_work) && std::ranges::count_if(level, [](const auto& entry) {
                                                   return place_folder(entry.first, entry.second).has_value();
                                                 }) > 0;
}

}  // namespace

Layout detect_layout(const std::vector<ListedEntry>& entries, const std::string& metadata, bool is_archive) {
  fs::path root, plain_root;
  while (true) {
    const Level level = level_under(root, entries);
    if (level.contains(std::string(kGradescopeMetadata))) return gradescope_layout(root, metadata);
    if (std::optional<Layout> layout = lms_layout(root, level)) return *layout;
    if (is_archive && plain_root == root.parent_path() && holds_only_students(level)) plain_root = root;
    if (level.size() != 1 || !level.begin()->second) return {Lms::folders, plain_root, place_folder};
    root /= level.begin()->first;
  }
}

std::string folder_name(const std::string& text) {
  std::string name = composed(text);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter == '/' || letter < ' '; }, '_');
  if (name.size() > kLongestFolderName) return digest({name});
  return name.empty() || name.starts_with('.') ? "_" + name : name;
}

}  // namespace gridmark
