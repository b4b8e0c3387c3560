#include "batch/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include "evidence/json.h"
#include "lab/course_seed.h"
#include "report/result_json.h"
#include "report/result_page.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

using nlohmann::json;

fs::path place_of(const char* folder, const StudentLab& of, const char* extension = "") {
  return fs::path(folder) / of.student / (of.lab + extension);
}

/// Nothing if it is absent, or was cut short by a power failure. It is then made again.
template <class Convert>
auto read_json(const fs::path& file, Convert convert) -> std::optional<decltype(convert(json()))> {
  if (!fs::exists(file)) return std::nullopt;
  try {
    return convert(json::parse(read_file(file)));
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

RunFolder::RunFolder(fs::path folder, RunAccess access) : path_(std::move(folder)) {
  const fs::path manifest_file = path_ / "run.json", lock = path_ / ".lock";
  if (!fs::exists(manifest_file)) {
    if (access != RunAccess::create) throw SetupError(path_.string() + " is not a run; `gridmark grade` makes one");
    std::error_code error;
    fs::create_directories(path_, error);
    if (error) throw SetupError("cannot make " + path_.string() + ": " + error.message());
    if (!fs::is_empty(path_) && !fs::exists(lock)) {
      throw SetupError(path_.string() + " holds other files; give --out a new folder, or an earlier run");
    }
  }
  const bool shares = access == RunAccess::share;
  lock_ = Descriptor(open(lock.c_str(), (shares ? O_RDONLY : O_RDWR) | O_CREAT | O_CLOEXEC, 0666));
  if (!lock_) throw SetupError("cannot write in " + path_.string());
  if (flock(lock_.get(), (shares ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) throw SetupError("another gridmark is working on " + path_.string());
    throw SetupError("the file system of " + path_.string() + " has no locks; choose a folder on another");
  }
  if (fs::exists(manifest_file)) manifest = parse_manifest(read_file(manifest_file), manifest_file);
  if (!shares && !manifest.finished) remove_drafts();
}

void RunFolder::remove_drafts() const {
  for (const fs::path& file : std::vector<fs::path>(fs::recursive_directory_iterator(path_), {})) {
    if (is_draft(file) && fs::is_regular_file(file)) fs::remove(file);
  }
}

void RunFolder::put(const fs::path& relative, const std::string& content) const {
  const fs::path file = path_ / relative;
  if (!fs::exists(file) || read_file(file) != content) write_file(file, content);
}

void RunFolder::save_manifest() const { put("run.json", manifest_json(manifest)); }

Rubric RunFolder::rubric(const Lab& lab) const {
  Rubric rubric = load_rubric(rubric_file(lab.id), lab);
  if (!manifest.course_seed.empty()) apply_course_seed(manifest.course_seed, lab, rubric);
  return rubric;
}

std::string RunFolder::store_source(const StudentLab& of, const Source& source) const {
  std::string name = digest_of(source).substr(0, 16);
  const fs::path folder = place_of("sources", of) / name;
  put(folder / source.name, source.text);
  for (const auto& [header, text] : source.headers) put(folder / header, text);
  return name;
}

Source RunFolder::source(const StudentLab& of) const {
  const std::string& name = receipt(of).source;
  return name.empty() ? Source()
                      : read_source(path_ / place_of("sources", of) / name / (of.lab + ".cu"), of.lab + ".cu");
}

std::optional<Evidence> RunFolder::evidence(const StudentLab& of) const {
  return read_json(path_ / place_of("evidence", of, ".json"), [](const json& value) { return value.get<Evidence>(); });
}

void RunFolder::store_evidence(const StudentLab& of, const Evidence& evidence) const {
  put(place_of("evidence", of, ".json"), json_text(json(evidence)));
}

std::optional<RawGrade> RunFolder::raw_grade(const StudentLab& of) const {
  return read_json(path_ / place_of("results", of, ".json"), [&](const json& result) {
    RawGrade grade{result.at("verdict"),   result.at("score").get<std::optional<double>>(),
                   result.at("max_score"), "",
                   receipt(of).time,       receipt(of).marked_late};
    grade.unjudged_points = result.value("unjudged_points", 0.0);
    if (!result.at("faults").empty()) {
      grade.first_finding = result["faults"][0];
    } else if (!result.at("findings").empty()) {
      const json& first = result["findings"][0];
      grade.first_finding = first.at("kind").get<std::string>() + ": " + first.at("message").get<std::string>();
      if (first.at("severity") == "error") grade.bug = Bug{first.at("kind"), first.at("help")};
    }
    for (const json& c : result.at("cases")) {
      const CaseStatus status = c.at("status");
      if (status == CaseStatus::pass || status == CaseStatus::fail)
        grade.cases.push_back({c.at("name"), status == CaseStatus::pass});
    }
    return grade;
  });
}

void RunFolder::store_result(const StudentLab& of, const Result& result, const Source& source) const {
  put(place_of("results", of, ".html"), result_page(result, of.student + ": " + of.lab, source.text));
  put(place_of("results", of, ".json"), result_json(result));
}

std::vector<Adjustment> RunFolder::adjustments() const {
  const fs::path file = path_ / "adjustments.csv";
  return fs::exists(file) ? read_adjustments(file, "") : std::vector<Adjustment>();
}

void RunFolder::save_adjustments(const std::vector<Adjustment>& adjustments) const {
  put("adjustments.csv", adjustments_csv(adjustments));
}

}  // namespace gridmark
