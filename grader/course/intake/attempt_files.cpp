#include "course/intake/attempt_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/intake/headers.h"
#include "course/intake/notebook.h"
#include "course/roster/names.h"
#include "evidence/finding_log.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::uint64_t kMostEntries = 20000;
constexpr std::uint64_t kMostExpandedBytes = 512 << 20;
constexpr std::uint64_t kLargestContainerBytes = 64 << 20;
constexpr std::uint64_t kLargestNotebookBytes = 32 << 20;
constexpr std::size_t kLongestName = 240;
constexpr std::uint64_t kMostKeptBytes = 32 << 20;
constexpr int kDeepestNesting = 3;
constexpr std::size_t kMostNames = 6;

bool escapes(const fs::path& name) { return name.is_absolute() || std::ranges::count(name, fs::path("..")) > 0; }

/// Without the "-1", " (2)" or "-<uuid>" that an LMS or a browser adds to a name that it has seen before.
std::string original_stem(const fs::path& name) {
  static const Regex kRenamed(R"((.+?)(?:-\d+| ?\(\d+\)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})*)");
  const auto parts = kRenamed.match(name.stem());
  return parts ? (*parts)[1] : name.stem().string();
}

/// "sum-2.cu" is a renamed "sum.cu" only if there is no lab `sum-2`.
bool is_named_for(fs::path name, const std::string& lab, const std::vector<std::string>& all_labs) {
  if (lower_case(name.extension()) == ".txt") name.replace_extension();
  const std::string stem = plain_letters(name.stem());
  const bool is_a_labs = std::ranges::count(all_labs, stem, plain_letters) > 0;
  return stem == plain_letters(lab) || (!is_a_labs && plain_letters(original_stem(name)) == plain_letters(lab));
}

/// Replaces each part of a path that is too long for a file system with its digest. Archives allow longer names.
fs::path shortened(const fs::path& name) {
  fs::path fit;
  for (const fs::path& part : name)
    fit /= part.native().size() <= kLongestName ? part : fs::path(digest({part.native()}) + part.extension().string());
  return fit;
}

/// The start of a function's definition without its blanks, from the last word of its type: "voidmatmul(".
std::string bare_head(const Function& function) {
  const std::string signature = function.signature(),
                    type = signature.substr(0, signature.find(function.name + "(") - 1);
  return type.substr(type.rfind(' ') + 1) + function.name + "(";
}

bool has_empty_body(const std::string& code, const Function& function) {
  const std::size_t head = code.rfind(bare_head(function));
  const std::string_view rest = std::string_view(code).substr(std::min(code.find(')', head), code.size()));
  return rest.starts_with("){}") || rest.starts_with("){return0;}");
}

bool mentions_entry(std::string text, const Lab& lab) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; });
  return std::ranges::any_of(lab.functions,
                             [&](const Function& function) { return contains(text, bare_head(function)); });
}

}  // namespace

std::string file_digest(std::string_view content) { return digest({content.substr(0, kLargestSourceBytes)}); }

LabWithStub lab_with_stub(const Lab& lab, const Installation& installation) {
  const std::optional<fs::path> stub = installation.solution_file(lab.id, Solution::stub);
  return {lab, stub ? bare_code(read_file(*stub)) : ""};
}

void AttemptFiles::add(const fs::path& name, const TreeEntry& entry) {
  if (entry.type == TreeEntry::Type::folder) return;
  if (names_.size() < kMostNames) names_.push_back(name);
  const std::size_t known = programs_.size(), known_fallbacks = fallbacks_.size();
  try {
    take({}, name, entry, 0);
  } catch (const Unreadable& unreadable) {
    programs_.resize(known);
    fallbacks_.resize(known_fallbacks);
    problems_.push_back((name.empty() ? "their folder" : name.string()) + " " + unreadable.what());
    digests_.insert(digest({problems_.back(), std::to_string(entry.bytes)}));
  }
}

void AttemptFiles::take(const fs::path& within, const fs::path& name, const TreeEntry& entry, int depth) {
  const std::string subject = depth == 0 ? "" : "holds " + name.string() + ", which ";
  if (escapes(name)) throw Unreadable(subject + "reaches outside its folder");
  if (depth > 0 && (++entries_ > kMostEntries ||
                    (expanded_bytes_ += std::min(entry.bytes, kMostExpandedBytes + 1)) > kMostExpandedBytes)) {
    throw Unreadable("expands past the limit of 20,000 files or 512 MB");
  }
  if (entry.type == TreeEntry::Type::folder || is_clutter(name)) return;
  file_names_.insert(name.filename());
  if (entry.type == TreeEntry::Type::nameless)
    return problems_.push_back(within.string() + " holds a file whose name cannot be decoded");
  if (entry.type == TreeEntry::Type::other) throw Unreadable(subject + "is a link, or else not a readable file");

  const fs::path path = within / name;
  if (is_source_name(name)) {
    const std::string text = entry.read(kLargestSourceBytes + 1);
    file_digests_.insert(file_digest(text));
    return keep(path, text);
  }
  const bool notebook = is_notebook_name(name);
  if (!notebook && !is_archive_name(name)) return;
  if (depth == kDeepestNesting) throw Unreadable("nests archives more than 3 deep");
  const std::uint64_t limit = notebook ? kLargestNotebookBytes : kLargestContainerBytes;
  const std::string bytes = entry.bytes > limit ? "" : entry.read(limit + 1);
  if (std::max<std::uint64_t>(entry.bytes, bytes.size()) > limit)
    throw Unreadable(fmt::format("{}is larger than the limit of {} MB", subject, limit >> 20));
  file_digests_.insert(file_digest(bytes));
  if (depth > 0) expanded_bytes_ += bytes.size() - std::min<std::uint64_t>(entry.bytes, bytes.size());
  if (notebook) {
    take_notebook(path, bytes);
  } else {
    const std::uint64_t before = entries_;
    visit_archive_bytes(name, bytes, [&](const TreeEntry& inner) { take(path, inner.path, inner, depth + 1); });
    if (entries_ == before) throw Unreadable(subject + "is empty, or cut short");
  }
}

void AttemptFiles::take_notebook(const fs::path& path, const std::string& bytes) {
  const NotebookFiles notebook = read_notebook(bytes);
  for (const auto& [file, text] : notebook.files) {
    if (is_source_name(file) && !escapes(file)) keep(path / file, text);
  }
  for (const auto& [cell, file, text, first_cell] : notebook.overwritten) {
    if (is_program_name(file) && !escapes(file))
      fallbacks_.push_back(write(path / ("before cell " + std::to_string(cell)) / file, text));
  }
}

void AttemptFiles::keep(const fs::path& name, const std::string& text) {
  digests_.insert(digest({name.native(), text}));
  const bool is_text_copy = lower_case(name.extension()) == ".txt";
  (is_text_copy ? fallbacks_ : is_program_name(name) ? programs_ : others_).push_back(write(name, text));
}

fs::path AttemptFiles::write(fs::path name, const std::string& text) {
  if ((kept_bytes_ += text.size()) > kMostKeptBytes) throw Unreadable("is past the limit of 32 MB of source code");
  name = shortened(name);
  try {
    // An archive can hold one name twice, as when two attempts share a minute.
    const fs::path first = name;
    for (int copy = 2; fs::exists(folder_ / name); ++copy) {
      name.replace_filename(fmt::format("{} ({}){}", first.stem().string(), copy, first.extension().string()));
    }
    write_file(folder_ / name, text);
  } catch (const std::system_error& error) {
    const std::error_code cause = error.code();
    if (cause != std::errc::filename_too_long && cause != std::errc::not_a_directory && cause != std::errc::file_exists)
      throw;
    throw Unreadable("holds a name that no file can have");
  }
  return name;
}

std::string AttemptFiles::content_digest() const { return digest({digests_.begin(), digests_.end()}); }

void AttemptFiles::restore_header_names() const {
  if (!fs::exists(folder_)) return;
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder_), {})) {
    const fs::path original = folder_ / (original_stem(file) + file.extension().string());
    if (fs::is_regular_file(file) && !fs::exists(original)) fs::copy_file(file, original);
  }
}

void AttemptFiles::inherit_files(const AttemptFiles& earlier) const {
  if (!fs::exists(earlier.folder_)) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(earlier.folder_)) {
    if (!entry.is_regular_file()) continue;
    const fs::path place = folder_ / entry.path().lexically_relative(earlier.folder_);
    std::error_code name_taken;
    fs::create_directories(place.parent_path(), name_taken);
    if (!name_taken && !fs::exists(place)) fs::copy_file(entry.path(), place);
  }
}

std::set<std::string> AttemptFiles::lone_headers() const {
  std::set<std::string> names;
  if (!programs_.empty()) return names;
  for (const fs::path& header : others_) names.insert(header.filename());
  return names;
}

FileMatch AttemptFiles::with_own_headers(const FileMatch& earlier, const LabWithStub& wanted) const {
  if (!earlier.source || others_.empty() || !fs::is_regular_file(folder_ / earlier.origin)) return {};
  FileMatch match = only_of({earlier.origin}, wanted);
  return match.source == earlier.source ? FileMatch() : match;
}

bool AttemptFiles::is_stub(const fs::path& name, const LabWithStub& wanted) const {
  const std::string code = bare_code(read_file(folder_ / name));
  const bool does_nothing = std::ranges::all_of(
      wanted.lab.functions, [&](const Function& function) { return has_empty_body(code, function); });
  return code.empty() || does_nothing || code == wanted.stub;
}

FileMatch AttemptFiles::find_submission(const LabWithStub& wanted, const std::vector<std::string>& rivals,
                                        bool by_function) const {
  std::vector<fs::path> named, defining;
  const auto defines_it = [&](const fs::path& name) {
    const auto is_rivals = [&](const std::string& rival) { return is_named_for(name, rival, rivals); };
    return std::ranges::none_of(rivals, is_rivals) && mentions_entry(read_file(folder_ / name), wanted.lab);
  };
  for (const fs::path& name : programs_) {
    if (is_named_for(name, wanted.lab.id, rivals)) {
      named.push_back(name);
    } else if (defines_it(name)) {
      defining.push_back(name);
    }
  }
  // If two labs share a function, a file that defines it is not taken, but it still keeps a stub from counting.
  const auto work_among = [&](std::vector<fs::path> names) {
    std::erase_if(names, [&](const fs::path& name) { return is_stub(name, wanted); });
    return names;
  };
  const std::vector<fs::path> work = work_among(defining);
  if (const std::vector<fs::path> named_work = work_among(named); !named_work.empty()) {
    FileMatch match = only_of(named_work, wanted);
    if (match.source && !work.empty() && !mentions_entry(match.source->text, wanted.lab))
      match.build_doubt = fmt::format("{} does not build, and {} could be the work", match.origin, work[0].string());
    return match;
  }
  if (!work.empty() && by_function) return only_of(work, wanted);
  for (auto name = fallbacks_.rbegin(); name != fallbacks_.rend() && work.empty(); ++name) {
    const bool fits = is_named_for(*name, wanted.lab.id, rivals) || (by_function && defines_it(*name));
    if (fits && !is_stub(*name, wanted)) return only_of({*name}, wanted);
  }
  const std::vector<fs::path>& stubs = named.empty() && by_function ? defining : named;
  std::string doubt = problems_.empty() ? misnamed_work(wanted) : problems_.front();
  if (stubs.empty()) return {.problem = doubt};
  if (!work.empty()) doubt = work[0].string() + " could be the work of another lab";
  FileMatch match = only_of({stubs[0]}, wanted);
  const bool has_headers = match.source && !match.source->headers.empty();
  // If the stub includes headers, the work may be in one of them, so such a header is not reported as misnamed.
  if (!work.empty() || !problems_.empty() || (!doubt.empty() && !has_headers))
    return {.problem = fmt::format("{} is only a stub, and {}", stubs[0].string(), doubt)};
  match.untouched = match.source && !has_headers && bare_code(match.source->text) == wanted.stub;
  return match;
}

std::string AttemptFiles::misnamed_work(const LabWithStub& wanted) const {
  for (const fs::path& name : others_) {
    const std::string text = read_file(folder_ / name);
    if (contains(text, "<<<") && mentions_entry(text, wanted.lab) && !is_stub(name, wanted))
      return name.string() + " could be the work, but is no .cu file";
  }
  return "";
}

std::string AttemptFiles::build_doubt(const Source& source) const {
  if (const std::string name = header_left_out(source, file_names_); !name.empty()) {
    return fmt::format(
        "it does not build without {}, which was handed in but cannot be taken; a header must be a plain source "
        "file in the folder of {} or below it, and be included by its name in quotes",
        name, source.name);
  }
  return problems_.empty() || missing_headers(source).empty() ? "" : "it does not build, and " + problems_.front();
}

FileMatch AttemptFiles::only_of(const std::vector<fs::path>& candidates, const LabWithStub& wanted) const {
  const Lab& lab = wanted.lab;
  FileMatch match{.origin = candidates[0]};
  try {
    match.source = read_with_headers(folder_, candidates[0], others_, lab.file_name());
    match.build_doubt = build_doubt(*match.source);
    for (const fs::path& other : candidates) {
      if (read_with_headers(folder_, other, others_, lab.file_name()) == *match.source) continue;
      return {
          .origin = match.origin,
          .problem = fmt::format("{} and {} differ, and either could be the submission", match.origin, other.string())};
    }
  } catch (const Stopped&) {
    if (candidates.size() > 1)
      return {.origin = match.origin,
              .problem = "several files could be the submission, and one is past the limit of size"};
    match.too_large = true;
  }
  return match;
}

}  // namespace gridmark
