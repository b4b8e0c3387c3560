#include "course/handout/kit.h"

#include <elf.h>
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cstring>

#include "course/handout/student_rubric.h"
#include "cuda/compile/entry_point.h"
#include "cuda/compile/source.h"
#include "evidence/finding_log.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Colab and Gradescope both run Ubuntu 22.04 on x86-64.
constexpr int kHostedGlibcMinor = 35;

/// An installation whose paths are relative to the top of a kit.
Installation kit_layout() { return {"bin/gridmark"}; }

fs::path rubric_in_kit(const Lab& lab) { return kit_layout().rubric_file(lab.id); }

Package engine(const Installation& installation) {
  const Installation kit = kit_layout();
  Package package;
  pack(package, kit.program, installation.program);
  pack(package, kit.runtime_library(), installation.runtime_library());
  pack(package, kit.source(), installation.source());
  pack(package, kit.licences(), installation.licences());
  for (const fs::directory_entry& file : fs::directory_iterator(installation.labs_folder())) {
    if (file.path().extension() == ".h") pack(package, kit.labs_folder() / file.path().filename(), file.path());
  }
  return package;
}

/// The stub is packed too, so that the kit can recognise an untouched copy of it among a student's files.
void pack_lab(Package& package, const Installation& installation, const Lab& lab, HiddenCases hidden) {
  const fs::path folder = kit_layout().labs_folder() / lab.id;
  pack(package, folder / "lab.yaml", lab.folder / "lab.yaml");
  pack_source(package, folder / "oracle.cpp", lab.folder / "oracle.cpp");
  if (fs::exists(lab.folder / kDriverFile)) pack(package, folder / kDriverFile, lab.folder / kDriverFile);
  for (const fs::path& file : lab.data_files) {
    // Those outside `labs` lie with the solutions, and are for the hidden cases.
    const fs::path place = file.lexically_relative(lab.folder.parent_path().parent_path());
    if (hidden == HiddenCases::kept || *place.begin() == "labs") pack(package, kit_layout().data() / place, file);
  }
  if (const auto stub = installation.solution_file(lab.id, Solution::stub))
    pack_source(package, kit_layout().data() / "student_template" / lab.file_name(), *stub);
}

/// Puts the kit under `kit/`, beside the script `gridmark`, which fetches whatever the machine lacks and starts the
/// kit.
Package with_launcher(const Installation& installation, const Package& kit) {
  Package package{{"gridmark", {fixed_file(installation, "launcher"), true}}};
  for (const auto& [path, file] : kit) package["kit" / path] = file;
  return package;
}

}  // namespace

void pack_source(Package& package, const fs::path& to, const fs::path& file) {
  try {
    const Source source = read_source(file, file.filename());
    package[to] = {source.text};
    for (const auto& [path, text] : source.headers) package[to.parent_path() / path] = {text};
  } catch (const Stopped& stopped) {
    throw SetupError(file.string() + ": " + stopped.finding.message);
  } catch (const std::system_error& unreadable) {
    throw SetupError(unreadable.what());
  }
}

void pack_solutions(Package& package, const fs::path& to, const Installation& installation, const Lab& lab) {
  for (const Solution which : {Solution::baseline, Solution::reference, Solution::tuned}) {
    if (const auto file = installation.solution_file(lab.id, which)) pack_source(package, to / file->filename(), *file);
  }
}

std::string fixed_file(const Installation& installation, const char* name) {
  return read_file(installation.source() / "grader/course/handout/files" / name);
}

Package student_kit(const Installation& installation, const std::vector<AssignedLab>& labs) {
  Package package = engine(installation);
  for (const auto& [lab, rubric, with_solutions] : labs) {
    const HiddenCases hidden = with_solutions ? HiddenCases::kept : HiddenCases::left_out;
    pack_lab(package, installation, lab, hidden);
    package[rubric_in_kit(lab)] = {student_rubric(rubric, hidden)};
    if (with_solutions) pack_solutions(package, kit_layout().data() / "reference" / lab.id, installation, lab);
  }
  return with_launcher(installation, package);
}

Package autograder_kit(const Installation& installation, const Lab& lab, const Rubric& rubric) {
  Package package = engine(installation);
  pack_lab(package, installation, lab, HiddenCases::kept);
  YAML::Node whole = YAML::Load(read_file(rubric.file));
  whole["seed"] = rubric.seed;
  // The autograder applies no late policy, and its machine may not know the time zone.
  whole.remove("late");
  package[rubric_in_kit(lab)] = {YAML::Dump(whole) + "\n"};
  return with_launcher(installation, package);
}

std::optional<std::string> hosted_obstacle(std::string_view program) {
  Elf64_Ehdr header{};
  std::memcpy(&header, program.data(), std::min(sizeof header, program.size()));
  if (header.e_machine != EM_X86_64) return "it is not for x86-64";
  // The program's string table names each version of glibc that it needs.
  constexpr std::string_view kVersion("\0GLIBC_2.", 9);
  int needed = 0;
  for (std::size_t at = program.find(kVersion); at != std::string_view::npos; at = program.find(kVersion, at + 1))
    needed = std::max(needed, number_after(program.substr(at, kVersion.size() + 3), kVersion));
  if (needed <= kHostedGlibcMinor) return std::nullopt;
  return fmt::format("it needs glibc 2.{}, and Ubuntu 22.04 has 2.{}", needed, kHostedGlibcMinor);
}

}  // namespace gridmark
