#include "course/handout/kit.h"

#include <yaml-cpp/yaml.h>

#include "course/handout/student_rubric.h"
#include "cuda/compile/source.h"
#include "evidence/finding_log.h"
#include "support/errors.h"

namespace gridmark {
namespace {

/// Its paths are relative to a kit's top.
Installation kit_layout() { return {"bin/gridmark"}; }

fs::path rubric_in_kit(const Lab& lab) { return kit_layout().rubric_file(lab.id); }

Package engine(const Installation& installation) {
  const Installation kit = kit_layout();
  Package package;
  pack(package, kit.program, installation.program);
  pack(package, kit.runtime_library(), installation.runtime_library());
  pack(package, kit.source(), installation.source());
  std::erase_if(package,
                [&](const auto& file) { return file.first.native().starts_with(kit.starter_course().native()); });
  pack(package, kit.licences(), installation.licences());
  for (const fs::directory_entry& file : fs::directory_iterator(installation.labs_folder())) {
    if (file.path().extension() == ".h") pack(package, kit.labs_folder() / file.path().filename(), file.path());
  }
  return package;
}

/// With the stub, by which an untouched copy of it is told from the work beside it.
void pack_lab(Package& package, const Installation& installation, const Lab& lab) {
  const fs::path folder = kit_layout().labs_folder() / lab.id;
  pack(package, folder / "lab.yaml", lab.folder / "lab.yaml");
  pack_source(package, folder / "oracle.cpp", lab.folder / "oracle.cpp");
  if (const auto stub = installation.solution_file(lab.id, Solution::stub))
    pack_source(package, kit_layout().data() / "student_template" / lab.file_name(), *stub);
}

Package learners_kit(const Installation& installation, const std::vector<AssignedLab>& labs, HiddenCases hidden) {
  Package package = engine(installation);
  for (const auto& [lab, rubric] : labs) {
    pack_lab(package, installation, lab);
    package[rubric_in_kit(lab)] = {student_rubric(rubric, hidden)};
  }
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

Package with_launcher(const Installation& installation, const Package& kit) {
  Package package{{"gridmark", {fixed_file(installation, "launcher"), true}}};
  for (const auto& [path, file] : kit) package["kit" / path] = file;
  return package;
}

Package student_kit(const Installation& installation, const std::vector<AssignedLab>& labs) {
  return learners_kit(installation, labs, HiddenCases::left_out);
}

Package solved_kit(const Installation& installation, const std::vector<AssignedLab>& labs) {
  Package package = learners_kit(installation, labs, HiddenCases::kept);
  for (const AssignedLab& assigned : labs)
    pack_solutions(package, kit_layout().data() / "reference" / assigned.lab.id, installation, assigned.lab);
  return package;
}

Package autograder_kit(const Installation& installation, const Lab& lab, const Rubric& rubric) {
  Package package = engine(installation);
  pack_lab(package, installation, lab);
  YAML::Node whole = YAML::Load(read_file(rubric.file));
  whole["seed"] = rubric.seed;
  // The autograder applies no late policy, and its machine may not know the time zone.
  whole.remove("late");
  package[rubric_in_kit(lab)] = {YAML::Dump(whole) + "\n"};
  return package;
}

}  // namespace gridmark
