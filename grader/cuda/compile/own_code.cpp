#include "cuda/compile/own_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <mutex>

#include "cuda/compile/cache_entry.h"
#include "support/errors.h"
#include "support/memory_limit.h"
#include "support/parallel.h"
#include "support/sandbox/programs.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::chrono::minutes kOwnCodePatience(10);
constexpr int kMostClientParts = 8;
/// A compiler of the client takes up to 500 MB, and nvcc may run beside it. Where there is room for only one, the
/// client is compiled in smaller parts, one after another.
constexpr std::uint64_t kBytesPerCompiler = 768 << 20;
constexpr int kSmallClientParts = 4;

std::string digest_of_files(const fs::path& folder, std::initializer_list<const char*> patterns) {
  std::string sum;
  for (const char* pattern : patterns) {
    const std::vector<fs::path> files = files_matching(folder, pattern);
    if (files.empty()) throw SetupError((folder / pattern).string() + " is missing; install gridmark again");
    for (const fs::path& file : files) sum = digest({sum, read_file(file)});
  }
  return sum;
}

void run_compiler(const std::vector<std::string>& command, const fs::path& folder, const std::string& what) {
  const Completed run = run_to_end({.arguments = command, .folder = folder}, kOwnCodePatience);
  if (!run.status.ok())
    throw SetupError(fmt::format("{} cannot compile gridmark's {}: {:.1000}", command[0], what, run.output));
}

/// Compiles `product` unless the cache has it. `prepare` is given a scratch folder, and returns the compiler's command.
fs::path compiled_once(fs::path product, const std::function<std::vector<std::string>(const fs::path&)>& prepare) {
  static std::mutex compiling;
  const std::lock_guard lock(compiling);
  if (is_intact(product)) return product;
  const TempFolder work(product.parent_path().parent_path());
  std::vector<std::string> command = prepare(work.path());
  command.insert(command.end(), {"-o", work.path() / product.filename()});
  run_compiler(command, work.path(), product.stem());
  store_in_cache(work.path() / product.filename(), product);
  return product;
}

}  // namespace

std::string digest_of_own_code(const OwnFiles& own) {
  return digest_of_files(own.sources, {"cuda/client/*", "cuda/protocol/*", "cuda/compile/new_glibc/*/*"});
}

fs::path client_for(const Toolkit& toolkit, const fs::path& cache) {
  const fs::path& sources = toolkit.own.sources;
  if (toolkit.nvcc.version == GRIDMARK_BUILD_NVCC_VERSION && toolkit.host.major == __GNUC__ &&
      toolkit.host.glibc_minor == __GLIBC_MINOR__ && fs::exists(toolkit.own.runtime_library)) {
    return toolkit.own.runtime_library;
  }
  return compiled_once(cache / toolkit.identity / "runtime.o", [&](const fs::path& work) {
    // Everything waits for this, so it is compiled in parts, side by side.
    const std::vector<fs::path> files = files_matching(sources, "cuda/client/*.cpp");
    const int room =
        static_cast<int>(std::clamp<std::uint64_t>(usable_memory() / kBytesPerCompiler, 1, kMostClientParts));
    std::vector<std::string> parts(room == 1 ? kSmallClientParts : std::min(usable_cores(), room));
    for (std::size_t i = 0; i < files.size(); ++i)
      parts[i % parts.size()] += fmt::format("#include \"cuda/client/{}\"\n", files[i].filename().string());
    parallel_for(parts.size(), room, [&](std::size_t part) {
      const std::string name = fmt::format("part{}.cpp", part);
      write_file(work / name, parts[part]);
      run_compiler({toolkit.host.program, "@" + (sources / "cuda/client/compiler-flags.txt").string(), "-I", sources,
                    "-I", toolkit.nvcc.headers, "-c", name},
                   work, "runtime");
    });
    std::vector<std::string> command{toolkit.host.program, "-r", "-nostdlib", "-no-pie"};
    for (std::size_t part = 0; part < parts.size(); ++part) command.push_back(fmt::format("part{}.o", part));
    return command;
  });
}

fs::path kernels_for(int driver_cuda, std::initializer_list<const char*> files, const Toolkit& toolkit,
                     const fs::path& cache) {
  if (driver_cuda >= number_after(GRIDMARK_BUILD_NVCC_VERSION, "") || driver_cuda < toolkit.nvcc.major()) return {};
  const fs::path& sources = toolkit.own.sources;
  const std::string key = digest({toolkit.identity, digest_of_files(sources, files)});
  return compiled_once(cache / key / "harness.fatbin", [&](const fs::path& /*work*/) {
    std::string codes = "compute_75";
    for (const int card : {GRIDMARK_HARNESS_CARDS}) {
      if (toolkit.assembles_for(card)) codes += fmt::format(",sm_{}", card);
    }
    return toolkit.nvcc_command(
        {"-fatbin", "-arch=compute_75", "-code=" + codes, "-I", sources, sources / *files.begin()});
  });
}

}  // namespace gridmark
