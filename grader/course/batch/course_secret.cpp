#include "course/batch/course_secret.h"

#include <sys/random.h>
#include <unistd.h>

#include "course/roster/names.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr const char *kInCourse = ".gridmark-secret", *kInState = "secret";

std::string new_secret() {
  std::array<char, 32> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw_errno("cannot draw a secret");
  return digest({{bytes.data(), bytes.size()}});
}

/// Reads the secret in `file`, and first makes the file if it is absent. Throws std::system_error.
std::string secret_in(const fs::path& file) {
  if (!fs::exists(file)) {
    // `link` fails if the file exists, so when two commands make a secret at once, both use the first one's.
    const fs::path draft = file.string() + "." + std::to_string(getpid());
    write_file(draft, new_secret() + "\n", fs::perms::owner_all);
    if (link(draft.c_str(), file.c_str()) != 0 && errno != EEXIST) fs::rename(draft, file);
    fs::remove(draft);
  }
  std::string secret = trimmed(read_file(file));
  if (secret.empty())
    throw SetupError(file.string() + " is empty; restore the course's secret, or remove the file to get a new one");
  return secret;
}

}  // namespace

bool is_course_secret(const fs::path& file) {
  return file.filename() == kInCourse || (file.filename() == kInState && file.parent_path().filename() == "gridmark");
}

std::string course_secret(const Installation& installation, const std::function<void(const std::string&)>& note) {
  std::vector<fs::path> files;
  if (!installation.course.empty()) files.push_back(installation.course / kInCourse);
  if (!installation.state.empty()) files.push_back(installation.state / kInState);
  for (const fs::path& file : files) {
    try {
      return digest({secret_in(file)});
    } catch (const std::system_error& error) {
      note(std::string("note: the course's secret cannot be kept in its usual place: ") + error.what());
    }
  }
  note("note: the inputs derive from a new secret, which only this command's output keeps");
  return new_secret();
}

}  // namespace gridmark
