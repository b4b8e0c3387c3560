#include "debug/repro/folder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "debug/repro/case_header.h"
#include "debug/repro/sanitizer.h"
#include "debug/repro/summary.h"
#include "lab/lab_build.h"
#include "report/result_json.h"
#include "support/embedded_file.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

using Files = std::map<fs::path, std::string>;

std::string makefile(const SavedResult& saved, const Reproduction& reproduction, const EntryPoint& entry) {
  const std::optional<Finding>& finding = reproduction.main_finding();
  const std::string file = saved.lab.file_name();
  std::string headers;
  for (const auto& [path, text] : saved.source.headers) {
    // make would misread a path with special characters. nvcc still finds such a header, but make misses edits to it.
    if (shell_word(path) == path) headers += " student/" + path.string();
  }
  const std::string stop_file = finding && !finding->file.empty() ? finding->file : file;
  const int architecture = saved.rubric.architecture;
  std::set cards{architecture, 80, 90};
  std::erase_if(cards, [&](int card) { return card < architecture; });
  return fmt::format(
      "# README.md describes the targets.\nSOURCE = student/{}\nHEADERS ={}\nARCH = {}\nCARDS = {}\nTOOLS = {}\nBREAK "
      "= {}\nPRELUDE ={}\n\n{}",
      file, headers, architecture, fmt::join(cards, " "), fmt::join(sanitizer_tools(finding), " "),
      finding && finding->line != 0 && shell_word(stop_file) == stop_file
          ? fmt::format("{}:{}", stop_file, finding->line)
          : function_of(saved.lab, reproduction.smallest).name,
      entry.prelude.empty() ? "" : fmt::format(" --pre-include driver/{}", kDriverFile),
      embedded_file("debug/repro/driver/rules.mk"));
}

/// Adds a source file of the oracle, and every header in `folders` that it names. An earlier folder takes precedence.
void add_oracle_file(const fs::path& file, const std::vector<fs::path>& folders, Files& files) {
  const auto [entry, fresh] = files.try_emplace("driver" / file.filename(), read_file(file));
  if (!fresh) return;
  for (const fs::path& folder : folders) {
    for (const fs::directory_entry& header : fs::directory_iterator(folder)) {
      const fs::path& path = header.path();
      if (path.extension() == ".h" && contains(entry->second, path.filename().string()))
        add_oracle_file(path, folders, files);
    }
  }
}

}  // namespace

void require_empty_folder(const fs::path& folder) {
  std::error_code error;
  if (folder.empty()) throw SetupError("--out needs the name of a folder");
  if (!fs::exists(folder, error) || (fs::is_directory(folder) && fs::is_empty(folder, error))) return;
  throw SetupError(folder.string() + " already holds something; give --out a new or an empty folder");
}

void write_folder(const fs::path& folder, const Installation& installation, const SavedResult& saved,
                  const Reproduction& reproduction) {
  const EntryPoint entry = entry_point(saved.lab);
  Files files{{"README.md", readme_of(saved, reproduction)},
              {"Makefile", makefile(saved, reproduction, entry)},
              {case_file(""), result_json(reproduction.result)},
              {student_folder("") / saved.lab.file_name(), saved.source.text},
              {"driver/main.cpp", embedded_file("debug/repro/driver/driver.cu")},
              {"driver/labs/oracle.h", "#include \"../oracle.h\"\n"},  // where lab/basic_problem.h looks for it
              {"driver/case.h", case_header(saved, reproduction.smallest)}};
  for (const char* header :
       {"lab/arguments.h", "lab/array.h", "lab/basic_problem.h", "lab/difference.h", "lab/element_type.h",
        "lab/expression.h", "lab/inputs.h", "lab/oracle_view.h", "lab/random_values.h"})
    files[fs::path("driver") / header] = embedded_file(header);
  if (!entry.prelude.empty()) files[fs::path("driver") / kDriverFile] = entry.prelude;
  for (const Argument& array :
       function_of(saved.lab, reproduction.smallest).arguments_for(reproduction.smallest.start)) {
    if (array.filling.origin != Filling::Origin::file) continue;
    const fs::path data = fs::path(array.filling.file).lexically_relative(saved.lab.folder.parent_path().parent_path());
    if (!installation.course.empty()) files["course" / data] = read_file(array.filling.file);
    const std::vector<std::byte>& bytes = array.filling.read_file()->bytes;
    files["driver/" + array.name + ".bin"] = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  }
  for (const auto& [path, text] : saved.source.headers) files[student_folder("") / path] = text;
  for (const fs::path& copy : included_preludes(entry, saved.source))
    files[student_folder("") / copy] = fmt::format("// The Makefile compiles driver/{} ahead of this.\n", kDriverFile);
  add_oracle_file(saved.lab.folder / "oracle.cpp", {saved.lab.folder, installation.labs_folder()}, files);
  // If the lab is from an instructor's own course, `trace` needs a copy of it. The solutions are left out.
  for (const auto& [place, file] : installation.files_of(saved.lab.id)) {
    if (file == installation.course / place && *place.begin() != "reference") files["course" / place] = read_file(file);
  }
  require_empty_folder(folder);
  try {
    for (const auto& [path, text] : files) write_file(folder / path, text, fs::perms::owner_all);
  } catch (const std::system_error& error) {
    throw SetupError(error.what());
  }
}

}  // namespace gridmark
