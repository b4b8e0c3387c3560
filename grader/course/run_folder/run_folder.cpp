#include "course/run_folder/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "course/run_folder/attempt_order.h"
#include "evidence/finding_log.h"
#include "evidence/json.h"
#include "lab/course_seed.h"
#include "report/result_json.h"
#include "report/result_page.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

using nlohmann::json;

constexpr std::size_t kSourceDigits = 16;
constexpr const char* kPartsCard = "slurm/card.txt";

fs::path place_of(const char* folder, const SubmissionKey& of, const char* extension = "") {
  const fs::path theirs = fs::path(folder) / of.account;
  return of.earlier_source.empty() ? theirs / (of.lab + extension) : theirs / of.lab / (of.earlier_source + extension);
}

/// Failure is ignored, so a folder that belongs to someone else keeps its mode.
void make_private(const fs::path& folder) {
  std::error_code not_ours;
  fs::permissions(folder, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove, not_ours);
}

RawGrade raw_grade_of(const Result& result) {
  RawGrade grade{result.verdict, result.score, result.max_score};
  grade.unjudged_points = result.unjudged_points;
  grade.card = result.card;
  grade.hint = result.hint;
  if (!result.internal_errors.empty()) {
    grade.first_finding = result.internal_errors[0];
  } else if (!result.findings.empty()) {
    const Finding& first = result.findings[0];
    grade.first_finding = std::string(name_of(first.kind)) + ": " + first.message;
    if (first.severity == Severity::error) grade.bug = FirstError{first.kind, first.help};
  }
  for (const CaseResult& c : result.cases) {
    if (c.verdict == Verdict::pass || c.verdict == Verdict::fail)
      grade.cases.push_back({c.name, c.verdict == Verdict::pass});
    if (c.timing && c.timing->status == TimingStatus::measured && !c.hidden && c.resized_to.empty())
      grade.times.push_back({c.name, c.timing->submission.median_ms, c.timing->reference.median_ms});
    if (c.timing && c.timing->status == TimingStatus::not_measured) grade.untimed = c.timing->reason;
  }
  return grade;
}

}  // namespace

bool is_record_of_a_run(const fs::path& file) {
  constexpr auto kRecords = std::to_array<std::string_view>(
      {"run.json", ".lock", "gradebook.csv", "index.html", "leaderboard.html", "adjustments.csv", "mapping.csv",
       "exports.csv", "similar.csv", "results", "feedback", "rubrics", "course", "sources", "evidence", "slurm"});
  std::error_code unreadable;
  for (fs::path place = fs::weakly_canonical(fs::absolute(file), unreadable); place.has_relative_path();
       place = place.parent_path()) {
    if (std::ranges::count(kRecords, place.filename().native()) > 0 &&
        fs::exists(place.parent_path() / "run.json", unreadable) &&
        fs::exists(place.parent_path() / "rubrics", unreadable)) {
      return true;
    }
  }
  return false;
}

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
    make_private(path_);
  }
  const bool shares = access == RunAccess::share;
  lock_ = Descriptor(open(lock.c_str(), (shares ? O_RDONLY : O_RDWR) | O_CREAT | O_CLOEXEC, 0600));
  if (!lock_) throw SetupError("cannot write in " + path_.string());
  if (flock(lock_.get(), (shares ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) throw SetupError("another gridmark is working on " + path_.string());
    throw SetupError("the file system of " + path_.string() + " has no locks; choose a folder on another");
  }
  if (fs::exists(manifest_file)) manifest = read_manifest(path_);
  course = read_course(path_ / "course");
  if (manifest.was_version_1 && !shares) {
    make_private(path_);
    save_manifest();
  }
  if (!shares && !manifest.finished) remove_drafts();
}

void RunFolder::remove_drafts() const {
  for (const fs::path& file : std::vector<fs::path>(fs::recursive_directory_iterator(path_), {})) {
    if (is_draft(file) && fs::is_regular_file(file)) fs::remove(file);
  }
}

void RunFolder::put(const fs::path& relative, const std::string& content) const {
  const fs::path file = path_ / relative;
  if (!fs::exists(file) || read_file(file) != content) write_file(file, content, fs::status(path_).permissions());
}

void RunFolder::save_manifest() const { put("run.json", manifest_json(manifest)); }

Rubric RunFolder::rubric(const Lab& lab) const {
  Rubric rubric = load_rubric(rubric_file(lab.id), lab);
  rubric.late = course.late_policy(lab.id, rubric);
  if (!manifest.course_seed.empty()) {
    apply_course_seed(manifest.course_seed, lab, rubric);
  } else if (!manifest.course_secret.empty()) {
    rubric.seed = private_seed(manifest.course_secret, lab, rubric);
  }
  return rubric;
}

std::string RunFolder::store_source(const SubmissionKey& of, const Source& source) const {
  std::string name = digest_of(source).substr(0, kSourceDigits);
  const fs::path folder = place_of("sources", of) / name;
  put(folder / source.name, source.text);
  for (const auto& [header, text] : source.headers) put(folder / header, text);
  return name;
}

StoredFile RunFolder::file(const SubmissionKey& of) const {
  const std::vector<StoredAttempt>& attempts = manifest.accounts.at(of.account).attempts.at(of.lab);
  for (const StoredAttempt& attempt : attempts) {
    if (!of.earlier_source.empty() && attempt.file().source == of.earlier_source) return attempt.file();
  }
  return counted_file(attempts);
}

std::optional<Source> RunFolder::source(const SubmissionKey& of) const {
  const StoredFile stored = file(of);
  if (stored.source.empty()) return Source();
  try {
    const std::string name = of.lab + ".cu";
    Source source = read_source(path_ / place_of("sources", {stored.owner, of.lab}) / stored.source / name, name);
    if (digest_of(source).starts_with(stored.source)) return source;
  } catch (const std::system_error&) {
    return std::nullopt;
  } catch (const Stopped&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::optional<Evidence> RunFolder::evidence(const SubmissionKey& of) const {
  try {
    json value = json::parse(read_file(path_ / place_of("evidence", of, ".json")));
    // Version 1 wrote no digest.
    const std::string stored = value.value("digest", "");
    value.erase("digest");
    if (!stored.empty() && stored != digest({json_text(value)})) return std::nullopt;
    return value.get<Evidence>();
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void RunFolder::store_evidence(const SubmissionKey& of, const Evidence& evidence) const {
  json value = evidence;
  value["digest"] = digest({json_text(value)});
  put(place_of("evidence", of, ".json"), json_text(value));
}

std::optional<RawGrade> RunFolder::raw_grade(const SubmissionKey& of) const {
  try {
    return raw_grade_of(result(of));
  } catch (const SetupError&) {
    return std::nullopt;  // the file is absent, or was cut short by a power failure
  }
}

Result RunFolder::result(const SubmissionKey& of) const {
  return read_result(path_ / place_of("results", of, ".json"), ResultOrigin::own);
}

void RunFolder::store_result(const SubmissionKey& of, const Result& result, const Source& source) const {
  put(place_of("results", of, ".html"), result_page(result, of.account + ": " + of.lab, source));
  put(place_of("results", of, ".json"), result_json(result));
}

std::string RunFolder::parts_card() const {
  return fs::exists(path_ / kPartsCard) ? read_file(path_ / kPartsCard) : "";
}

void RunFolder::record_parts_card(const std::string& card) const { put(kPartsCard, card); }

void RunFolder::forget_parts_card() const { fs::remove(path_ / kPartsCard); }

std::vector<Adjustment> RunFolder::adjustments() const {
  const fs::path file = path_ / "adjustments.csv";
  return fs::exists(file) ? read_adjustments(file, "") : std::vector<Adjustment>();
}

void RunFolder::save_adjustments(const std::vector<Adjustment>& adjustments) const {
  put("adjustments.csv", adjustments_csv(adjustments));
}

Installation with_kept_course(Installation installation, const fs::path& run) {
  installation.course = fs::absolute(run) / "course";
  return installation;
}

void keep_course(const Installation& installation, const std::string& lab, const RunFolder& run) {
  const Installation kept = with_kept_course(installation, run.path());
  if (installation.course.empty() || installation.course == kept.course) return;
  std::map<fs::path, fs::path> files = installation.files_of(lab);
  std::erase_if(files, [&](const auto& file) { return file.second != installation.course / file.first; });
  for (const auto& [place, file] : files) run.put("course" / place, read_file(file));
  for (const auto& [place, file] : kept.files_of(lab)) {
    if (!files.contains(place)) fs::remove(kept.course / place);
  }
}

void use_kept_course(const fs::path& run, Installation& installation) {
  if (installation.course.empty() && fs::is_directory(run / "course"))
    installation = with_kept_course(installation, run);
}

}  // namespace gridmark
