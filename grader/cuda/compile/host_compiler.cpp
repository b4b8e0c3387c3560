#include "cuda/compile/host_compiler.h"

#include <fmt/format.h>

#include <optional>

#include "support/errors.h"
#include "support/sandbox/programs.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr int kOldestGcc = 8;

HostCompiler describe_host_compiler(const fs::path& program) {
  const std::string macros = output_of({program, "-E", "-dM", "-x", "c++", "-include", "cstddef", "/dev/null"});
  if (contains(macros, "#define __clang__ ")) throw SetupError(program.string() + " is Clang, and gridmark needs g++");
  const int major = number_after(macros, "#define __GNUC__ ");
  if (major == 0)
    throw SetupError(fmt::format("{} does not compile C++ (it says `{:.400}`)", program.string(), macros));
  if (major < kOldestGcc)
    throw SetupError(fmt::format("{} is g++ {}, and gridmark needs {} or newer", program.string(), major, kOldestGcc));
  const fs::path driver = text_after(output_of({program, "-v"}), "COLLECT_GCC=");
  return {program, fs::canonical(driver.is_absolute() ? driver : program).parent_path().parent_path(),
          output_of({program, "--version"}), major, number_after(macros, "#define __GLIBC_MINOR__ ")};
}

fs::path named_compiler(const fs::path& named, const std::vector<fs::path>& folders) {
  fs::path found = named_program(named, "g++", folders);
  if (found.empty()) throw SetupError(fmt::format("NVCC_CCBIN is `{}`, and there is no such g++", named.string()));
  return found;
}

/// The names to try: plain `g++`, and then those that distributions and conda give to other versions, newest first.
std::vector<fs::path> compilers_in(const Nvcc& nvcc, const std::vector<fs::path>& folders) {
  std::vector<std::string> names{"g++"};
  for (int major = nvcc.newest_gcc; major >= kOldestGcc; --major) names.push_back(fmt::format("g++-{}", major));
  names.insert(names.end(), {"x86_64-conda-linux-gnu-g++", "aarch64-conda-linux-gnu-g++"});
  std::vector<fs::path> found;
  for (const std::string& name : names) {
    for (const fs::path& folder : folders) {
      if (fs::path program = find_program(name, {folder}); !program.empty()) found.push_back(std::move(program));
    }
  }
  return found;
}

}  // namespace

HostCompiler choose_host_compiler(const Nvcc& nvcc, const fs::path& named, const std::vector<fs::path>& folders) {
  std::optional<std::string> objection;
  bool nvcc_objects = false;
  for (const fs::path& program :
       named.empty() ? compilers_in(nvcc, folders) : std::vector{named_compiler(named, folders)}) {
    try {
      HostCompiler compiler = describe_host_compiler(program);
      if (nvcc.newest_gcc == 0 || compiler.major <= nvcc.newest_gcc) return compiler;
      if (std::exchange(nvcc_objects, true)) continue;
      objection = fmt::format("{} is g++ {}, and nvcc {} accepts none newer than {}", program.string(), compiler.major,
                              nvcc.version, nvcc.newest_gcc);
    } catch (const std::runtime_error& error) {
      if (!objection) objection = error.what();
    }
  }
  const std::string message =
      objection.value_or("g++ is missing; install it with `apt install g++` or `dnf install gcc-c++`") + "; " +
      kOtherCompilerRemedy;
  if (nvcc_objects) throw UnusableNvcc(message);
  throw SetupError(message);
}

}  // namespace gridmark
