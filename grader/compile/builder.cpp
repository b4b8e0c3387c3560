#include "compile/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <future>

#include "compile/oracle_sources.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Part of every cache key. Change it with the flags, or with what a build's folder holds.
constexpr std::string_view kRecipe = "2";
constexpr int kTrustedSeconds = 120;

std::string entry_caller(const EntryPoint& entry) {
  std::vector<std::string> arguments;
  for (const std::string& type : entry.parameter_types) {
    arguments.push_back(fmt::format("*static_cast<{} const*>(values[{}])", type, arguments.size()));
  }
  return fmt::format("{};\nextern \"C\" void gridmark_enter(const void* const* values) {{ {}({}); }}\n",
                     entry.signature, entry.name, fmt::join(arguments, ", "));
}

/// Whether a tool's own lines, rather than the source that it quotes, hold one of these.
bool reports(const Completed& run, std::initializer_list<std::string_view> signs) {
  return std::ranges::any_of(split(run.output, '\n'), [&](const std::string& line) {
    return !line.starts_with(' ') &&
           std::ranges::any_of(signs, [&](std::string_view sign) { return contains(line, sign); });
  });
}

/// A tool that failed for want of time, memory or disk. Throws unless that is the submission's doing.
std::vector<Finding> exhaustion(const Completed& run, int cpu_seconds) {
  if (run.status.cpu_seconds >= cpu_seconds || run.status.signal == SIGXCPU) {
    return {{.kind = FindingKind::timeout,
             .message = fmt::format("compiling takes more than the limit of {} s", cpu_seconds),
             .help = "unroll less, or instantiate fewer templates"}};
  }
  if (run.timed_out || run.status.signal != 0 ||
      reports(run, {"No space left on device", "Disk quota exceeded", "Killed", "signal 9", "fork"})) {
    throw std::runtime_error("the compiler could not finish on this machine: " + run.output.substr(0, 400));
  }
  if (reports(run, {"out of memory", "memory exhausted", "bad_alloc", "ile size limit exceeded", "signal 25"})) {
    return {{.kind = FindingKind::resource_limit,
             .message = "compiling needs more than the limit of memory or disk",
             .help = "look for a huge initialised array, or a macro or template that explodes"}};
  }
  return {};
}

/// A kernel's host stub has the same symbol as a host function would, so the linker accepts it.
bool entry_is_kernel(const std::string& ptx, const EntryPoint& entry, const std::string& caller_symbols) {
  const std::size_t start = caller_symbols.find(fmt::format("_Z{}{}", entry.name.size(), entry.name));
  return start != std::string::npos &&
         contains(ptx, fmt::format(".entry {}(",
                                   caller_symbols.substr(start, caller_symbols.find_first_of("@\n", start) - start)));
}

}  // namespace

Builder::Builder(Toolkit toolkit, fs::path cache) : toolkit_(std::move(toolkit)), cache_(std::move(cache)) {
  cache_ = fs::absolute(cache_);
  std::error_code error;
  // It holds compiled references, so it is private.
  if (fs::create_directories(cache_, error)) fs::permissions(cache_, fs::perms::owner_all, error);
  if (error)
    throw SetupError(
        fmt::format("cannot make the build cache {}: {}; set GRIDMARK_CACHE to a folder that you can write",
                    cache_.string(), error.message()));
}

std::vector<Finding> Builder::make(const Build& build, const Source& source, const EntryPoint& entry,
                                   int cpu_seconds) const {
  const TempFolder work(cache_);
  const fs::path& folder = work.path();
  write_file(folder / source.name, source.text);
  for (const auto& [path, text] : source.headers) write_file(folder / path, text);
  fs::create_directories(folder / ".out");
  const auto run = [&](std::vector<std::string> arguments) {
    return toolkit_.run(std::move(arguments), folder, cpu_seconds);
  };
  const auto blame = [&](const Completed& failed, std::vector<Finding> findings) {
    if (auto limits = exhaustion(failed, cpu_seconds); !limits.empty()) return limits;
    if (findings.empty())
      throw std::runtime_error("the compiler failed without naming an error: " + failed.output.substr(0, 400));
    return findings;
  };

  auto debugging = std::async(std::launch::async, [&] {
    return run({toolkit_.nvcc, "-std=c++17", "-w", fmt::format("-arch=compute_{}", build.architecture), "-G", "-ptx",
                source.name, "-o", ".out/debug.ptx"});
  });
  // DWARF 4, because addr2line 2.40 names the wrong file for the lines of version 5.
  const Completed compiled =
      run({toolkit_.nvcc, "-std=c++17", "-w", fmt::format("-gencode=arch=compute_{0},code=sm_{0}", build.architecture),
           "-lineinfo", "-Xptxas=-v", "-Xcompiler=-gdwarf-4,-g1,-ffunction-sections,-fdata-sections", "--keep",
           "--keep-dir=.out", "-c", source.name, "-o", ".out/host.o"});
  if (!compiled.status.ok()) return blame(compiled, compiler_findings(compiled.output, source));

  write_file(folder / ".out/enter.cpp", entry_caller(entry));
  const Completed caller = run({toolkit_.host_compiler, "-S", ".out/enter.cpp", "-o", ".out/enter.s"});
  if (!caller.status.ok()) return blame(caller, {});
  const Completed linked =
      run({toolkit_.host_compiler, "-static", "-Wl,--gc-sections,--wrap=main,--wrap=abort,--wrap=pthread_create",
           ".out/host.o", ".out/enter.s", toolkit_.runtime_library, "-o", ".out/program"});
  if (!linked.status.ok()) return blame(linked, linker_findings(linked.output, source, entry));
  const fs::path ptx = folder / ".out" / fs::path(source.name).replace_extension("ptx");
  if (entry_is_kernel(read_file(ptx), entry, read_file(folder / ".out/enter.s"))) return {missing_entry(source, entry)};
  if (const Completed debug = debugging.get(); !debug.status.ok())
    return blame(debug, compiler_findings(debug.output, source));

  fs::rename(folder / ".out/program", build.program());
  fs::rename(ptx, build.optimised_ptx());
  fs::rename(folder / ".out/debug.ptx", build.debug_ptx());
  write_file(build.resource_report(), compiled.output);
  return {};
}

BuildResult Builder::build(const Source& source, const EntryPoint& entry, int architecture, int cpu_seconds) const {
  const std::string key = digest(
      {kRecipe, toolkit_.identity, std::to_string(architecture), entry.signature, source.name, digest_of(source)});
  const Build build{cache_ / key, source.name, architecture};
  if (fs::exists(build.program())) return build;

  const TempFolder draft(cache_);
  std::vector<Finding> findings = make({draft.path(), source.name, architecture}, source, entry, cpu_seconds);
  if (!findings.empty()) {
    // An error that is on none of the student's lines may be the machine's.
    if (findings[0].line == 0 || findings[0].kind == FindingKind::forbidden) prove_toolchain(architecture);
    return findings;
  }
  std::error_code made_meanwhile;
  fs::rename(draft.path(), build.folder, made_meanwhile);
  if (!fs::exists(build.program()))
    throw std::system_error(made_meanwhile, "cannot store a build in " + cache_.string());
  return build;
}

void Builder::prove_toolchain(int architecture) const {
  const TempFolder draft(cache_);
  const Source source{"proof.cu",
                      "#include <cstdio>\n#include <vector>\n__global__ void k() {}\nvoid proof() { k<<<1, 1>>>(); }\n",
                      {}};
  const std::vector<Finding> findings =
      make({draft.path(), source.name, architecture}, source, {"proof", "void proof()", {}}, kTrustedSeconds);
  if (!findings.empty())
    throw SetupError(fmt::format("{} cannot build even a known-good file on this machine: {}", toolkit_.nvcc.string(),
                                 findings[0].message));
}

void Builder::assemble(const Build& build, int card, int cpu_seconds) const {
  if (fs::exists(build.cubin(card))) return;
  const TempFolder work(cache_);
  fs::copy_file(build.optimised_ptx(), work.path() / "device.ptx");
  const Completed run =
      toolkit_.run({toolkit_.tool("ptxas"), fmt::format("-arch=sm_{}", card), "device.ptx", "-o", "device.cubin"},
                   work.path(), cpu_seconds);
  if (run.status.ok()) return fs::rename(work.path() / "device.cubin", build.cubin(card));
  if (!contains(run.output, "gpu-name"))
    throw std::runtime_error("ptxas cannot assemble for this card: " + run.output.substr(0, 400));
}

fs::path Builder::build_oracle(const fs::path& lab_folder, const fs::path& interface_folder) const {
  fs::path library =
      cache_ / (digest({kRecipe, toolkit_.identity, digest_of_oracle(lab_folder, interface_folder)}) + ".so");
  if (fs::exists(library)) return library;

  const TempFolder work(cache_);
  const Completed run =
      run_to_end({.arguments = {toolkit_.host_compiler, "-std=c++17", "-O2", "-ffp-contract=off", "-shared", "-fPIC",
                                "-I", interface_folder, lab_folder / "oracle.cpp", "-o", work.path() / "oracle.so"}},
                 std::chrono::seconds(kTrustedSeconds));
  if (!run.status.ok()) throw SetupError("the lab's oracle does not compile:\n" + run.output);
  fs::rename(work.path() / "oracle.so", library);
  return library;
}

}  // namespace gridmark
