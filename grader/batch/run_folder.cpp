#include "batch/run_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include "evidence/json.h"
#include "report/result_json.h"
#include "report/result_page.h"
#include "support/errors.h"

namespace gridmark {
namespace {

constexpr int kVersion = 1;

}  // namespace

RunFolder::RunFolder(fs::path folder) : path_(std::move(folder)) {
  const fs::path manifest = path_ / "run.json", lock = path_ / ".lock";
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw SetupError("cannot make " + path_.string() + ": " + error.message());
  if (!fs::is_empty(path_) && !fs::exists(manifest) && !fs::exists(lock)) {
    throw SetupError(path_.string() + " holds other files; give --out a new folder, or an earlier run");
  }
  lock_ = Descriptor(open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock_) throw SetupError("cannot write in " + path_.string());
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) throw SetupError("another gridmark is working on " + path_.string());
  if (!fs::exists(manifest)) write_file(manifest, json_text(nlohmann::json{{"version", kVersion}}));
  const auto stored = nlohmann::json::parse(read_file(manifest), nullptr, false);
  if (!stored.is_object() || stored.value("version", 0) != kVersion) {
    throw SetupError(manifest.string() + " is damaged, or from a later gridmark than this one");
  }
}

std::optional<Evidence> RunFolder::evidence(const std::string& student, const std::string& lab) const {
  const fs::path file = path_ / "evidence" / student / (lab + ".json");
  if (!fs::exists(file)) return std::nullopt;
  try {
    return nlohmann::json::parse(read_file(file)).get<Evidence>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;  // cut short by a power failure, and found out again
  }
}

void RunFolder::store_rubric(const std::string& lab, const fs::path& file) const {
  write_file(path_ / "rubrics" / (lab + ".yaml"), read_file(file));
}

void RunFolder::store(const std::string& student, const Source& source, const Evidence& evidence,
                      const Result& result) const {
  const fs::path sources = path_ / "sources" / student / result.lab;
  if (!source.name.empty()) write_file(sources / source.name, source.text);
  for (const auto& [header, text] : source.headers) write_file(sources / header, text);
  write_file(path_ / "evidence" / student / (result.lab + ".json"), json_text(nlohmann::json(evidence)));
  write_file(path_ / "results" / student / (result.lab + ".json"), result_json(result));
  write_file(path_ / "results" / student / (result.lab + ".html"),
             result_page(result, student + ": " + result.lab, source.text));
}

}  // namespace gridmark
