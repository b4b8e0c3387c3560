#include "course/handout/gradescope_autograder.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <memory>
#include <stdexcept>

#include "course/handout/kit.h"

namespace gridmark {
namespace {

/// The launcher fetches nvcc, and `doctor` fills the cache, so that grading needs no network later.
constexpr const char* kSetup = R"sh(#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
if ! { command -v g++ && python3 -m pip --version; } &>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends g++ python3-pip
fi
GRIDMARK_CACHE=$PWD/cache bash gridmark doctor
)sh";

constexpr std::string_view kRun = R"sh(#!/usr/bin/env bash
cd "$(dirname "$0")" || exit
# One job, because Gradescope gives 768 MB unless it is asked for more.
GRIDMARK_CACHE=$PWD/source/cache bash source/gridmark check submission --lab '{0}' --backend sim --jobs 1 \
  --gradescope results/results.json >/dev/null
test -s results/results.json
)sh";

class ZipWriter {
 public:
  ZipWriter() {
    const auto append = [](archive*, void* bytes, const void* more, std::size_t size) -> la_ssize_t {
      static_cast<std::string*>(bytes)->append(static_cast<const char*>(more), size);
      return static_cast<la_ssize_t>(size);
    };
    check(archive_write_set_format_zip(writer_.get()));
    check(archive_write_set_bytes_per_block(writer_.get(), 0));
    check(archive_write_open(writer_.get(), &bytes_, nullptr, append, nullptr));
  }

  void add(const fs::path& name, const std::string& content, mode_t permissions = 0644) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | permissions);
    archive_entry_set_size(entry.get(), std::ssize(content));
    check(archive_write_header(writer_.get(), entry.get()));
    check(archive_write_data(writer_.get(), content.data(), content.size()));
  }

  std::string finish() {
    check(archive_write_close(writer_.get()));
    return bytes_;
  }

 private:
  void check(la_ssize_t status) const {
    if (status < 0)
      throw std::runtime_error(std::string("cannot make the zip: ") + archive_error_string(writer_.get()));
  }

  std::string bytes_;
  std::unique_ptr<archive, decltype(&archive_write_free)> writer_{archive_write_new(), archive_write_free};
};

}  // namespace

std::string autograder_zip(const Installation& installation, const Lab& lab, const Rubric& rubric) {
  ZipWriter zip;
  zip.add("setup.sh", kSetup, 0755);
  zip.add("run_autograder", fmt::format(kRun, lab.id), 0755);
  for (const auto& [path, file] : autograder_kit(installation, lab, rubric))
    zip.add(path, file.content, file.executable ? 0755 : 0644);
  return zip.finish();
}

}  // namespace gridmark
