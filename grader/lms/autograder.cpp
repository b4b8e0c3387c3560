#include "lms/autograder.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <memory>
#include <stdexcept>

#include "handout/kit.h"

namespace gridmark {
namespace {

/// NVIDIA's own wheels hold nvcc from CUDA 13 on. For CUDA 12, the distribution's package does.
constexpr std::string_view kSetup = R"sh(#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
cuda={0}
export DEBIAN_FRONTEND=noninteractive
command -v g++ >/dev/null && python3 -m pip --version >/dev/null ||
  {{ apt-get update -qq && apt-get install -y -qq --no-install-recommends g++ python3-pip; }}
if [[ $cuda == 12.* ]]; then
  apt-get update -qq && apt-get install -y -qq --no-install-recommends nvidia-cuda-toolkit
else
  python3 -m pip install -q --target toolkit nvidia-{{cuda-nvcc,nvvm,cuda-crt,cuda-runtime,cuda-cccl}}=="$cuda.*"
fi
chmod +x gridmark/bin/gridmark
PATH=$PWD/toolkit/nvidia/cu13/bin:$PATH GRIDMARK_CACHE=$PWD/cache gridmark/bin/gridmark doctor
)sh";

constexpr std::string_view kRun = R"sh(#!/usr/bin/env bash
cd "$(dirname "$0")" || exit
export PATH=$PWD/source/toolkit/nvidia/cu13/bin:$PATH GRIDMARK_CACHE=$PWD/source/cache
# One job, because Gradescope gives 768 MB unless it is asked for more.
source/gridmark/bin/gridmark check submission --lab '{0}' --backend sim --jobs 1 \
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

std::string autograder_zip(const Installation& installation, const Lab& lab, const Rubric& rubric,
                           const std::string& toolkit_version) {
  ZipWriter zip;
  zip.add("setup.sh", fmt::format(kSetup, toolkit_version.substr(0, toolkit_version.rfind('.'))), 0755);
  zip.add("run_autograder", fmt::format(kRun, lab.id), 0755);
  for (const auto& [path, file] : autograder_kit(installation, lab, rubric))
    zip.add("gridmark" / path, file.content, file.executable ? 0755 : 0644);
  return zip.finish();
}

}  // namespace gridmark
