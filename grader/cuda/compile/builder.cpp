#include "cuda/compile/builder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>

#include "cuda/compile/build_folder.h"
#include "cuda/compile/cache_entry.h"
#include "cuda/compile/managed_variables.h"
#include "cuda/compile/own_code.h"
#include "cuda/compile/preprocessed.h"
#include "cuda/compile/source.h"
#include "cuda/compile/tool_failure.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Part of every cache key. Change it whenever the compilers' flags or the files in a build's folder change.
constexpr std::string_view kRecipe = "11";
constexpr int kTrustedSeconds = 120;

/// A kernel's host stub has the same symbol as a host function would, so the linker accepts it.
bool entry_is_kernel(const std::string& ptx, const EntryFunction& entry, const std::string& caller_symbols) {
  const std::size_t start = caller_symbols.find(fmt::format("_Z{}{}", entry.name.size(), entry.name));
  const std::string symbol = start == std::string::npos
                                 ? entry.name
                                 : caller_symbols.substr(start, caller_symbols.find_first_of("@,\n", start) - start);
  return contains(ptx, fmt::format(".entry {}(", symbol));
}

}  // namespace

bool Build::is_intact() const { return std::ranges::all_of(products(), gridmark::is_intact); }

Builder::Builder(Toolkit toolkit, const fs::path& cache, int cores, BuildRules rules)
    : toolkit_(std::move(toolkit)), cache_(made_cache(cache)), cores_(cores), rules_(std::move(rules)) {}

std::vector<Finding> Builder::make(const Build& build, const Source& source, const EntryPoint& entry,
                                   int cpu_seconds) const {
  const BuildFolder work(toolkit_, cache_, source, cpu_seconds);
  const fs::path& folder = work.path();
  const bool checks_accesses = entry.has_pinned_arguments || needs_host_checks(source);
  const fs::path prelude = fs::path(".out") / kDriverFile;
  if (!entry.prelude.empty()) write_file(folder / prelude, entry.prelude);
  for (const fs::path& copy : included_preludes(entry, source)) write_file(folder / copy, "");
  const auto run_nvcc = [&](std::vector<std::string> options, Warnings warnings = Warnings::off) {
    if (!entry.prelude.empty()) options.insert(options.end(), {"--pre-include", prelude});
    options.push_back(source.name);
    return work.run(toolkit_.nvcc_command(options, warnings));
  };

  const std::launch when = cores_ > 1 ? std::launch::async : std::launch::deferred;
  auto client = std::async(when, [&] { return client_for(toolkit_, cache_); });
  auto debugging = std::async(when, [&] { return run_nvcc(debug_options(build.architecture, ".out"), Warnings::on); });
  const Completed compiled = run_nvcc(optimised_options(toolkit_.host, checks_accesses, build.architecture, ".out"));
  if (!compiled.status.ok())
    return work.blame(compiled, compiler_findings(replaced(compiled.output, "./.out/", ""), source, rules_));

  fs::copy_file(client.get(), folder / ".out/runtime");
  const auto link_without = [&](const std::set<std::string>& missing) -> std::vector<Finding> {
    write_file(folder / ".out/enter.cpp", entry_caller(entry, missing));
    const Completed caller = work.run({toolkit_.host.program, "-S", ".out/enter.cpp", "-o", ".out/enter.s"});
    if (!caller.status.ok()) return work.blame(caller, {});
    const Completed linked =
        work.run(link_command(toolkit_.host, checks_accesses, {".out/host.o", ".out/enter.s"}, {"main"}));
    return linked.status.ok() ? std::vector<Finding>()
                              : work.blame(linked, linker_findings(linked.output, source, entry, rules_));
  };
  std::vector<Finding> unlinked = link_without({});
  // The linker drops what nothing calls, so the other functions of the prelude can do without a missing one.
  std::set<std::string> missing;
  for (const Finding& finding : unlinked) {
    if (finding.kind == FindingKind::missing_entry) missing.insert(finding.subject);
  }
  if (!missing.empty() && missing.size() < entry.functions.size()) unlinked = link_without(missing);
  if (!unlinked.empty()) return unlinked;
  const fs::path ptx = folder / ".out" / fs::path(source.name).replace_extension("ptx");
  for (const EntryFunction& function : entry.functions) {
    if (entry_is_kernel(read_file(ptx), function, read_file(folder / ".out/enter.s")))
      return {missing_entry(source, function)};
  }
  const Completed debug = debugging.get();
  if (!debug.status.ok()) return work.blame(debug, compiler_findings(debug.output, source, rules_));

  fs::rename(folder / ".out/program", build.program());
  write_file(build.optimised_ptx(), without_managed_variables(read_file(ptx)));
  fs::rename(folder / ".out/debug.ptx", build.debug_ptx());
  write_file(build.resource_report(), compiled.output);
  write_file(build.code(), own_lines(fs::path(ptx).replace_extension("cpp1.ii"), folder));
  write_file(build.warnings(), debug.output);
  write_file(build.line_table(), work.lines().text());
  return {};
}

BuildResult Builder::build(const Source& source, const EntryPoint& entry, int architecture, int cpu_seconds) const {
  BuildResult result =
      cached(source, digest({entry_caller(entry), entry.prelude, entry.has_pinned_arguments ? "pinned" : ""}),
             architecture, cpu_seconds, [&](const Build& build) { return make(build, source, entry, cpu_seconds); });
  if (!entry.prelude.empty() && !std::holds_alternative<Build>(result)) prove_prelude(entry, architecture);
  return result;
}

void Builder::prove_prelude(const EntryPoint& entry, int architecture) const {
  const Source source{"driver.cu", entry.prelude + "\n" + prelude_check(entry), {}};
  const BuildFolder work(toolkit_, cache_, source, kTrustedSeconds);
  std::vector<std::string> options = debug_options(architecture, ".out");
  options.push_back(source.name);
  const Completed compiled = work.run(toolkit_.nvcc_command(options));
  if (compiled.status.ok()) return;
  const Finding first = work.blame(compiled, compiler_findings(compiled.output, source)).front();
  const bool is_in_prelude = first.line <= std::ranges::count(entry.prelude, '\n') + 1;
  throw SetupError(is_in_prelude
                       ? fmt::format("driver.cuh does not compile by itself: line {}: {}", first.line, first.message)
                       : "driver.cuh does not define its drivers with the types that gridmark calls them with: " +
                             first.message);
}

BuildResult Builder::cached(const Source& source, const std::string& options, int architecture, int cpu_seconds,
                            const Make& make) const {
  const std::string key =
      digest({kRecipe, toolkit_.identity, std::to_string(architecture), options, source.name, digest_of(source)});
  const Build build{cache_ / key, source.name, architecture};
  if (build.is_intact()) return build;

  const TempFolder draft(cache_);
  const Build made{draft.path(), source.name, architecture};
  std::vector<Finding> findings;
  try {
    findings = make(made);
  } catch (const UnexplainedFailure&) {
    prove_toolchain(architecture);
    throw;
  }
  if (!findings.empty()) {
    // An error on none of the program's lines may be the machine's doing. So may any error under a low inherited limit.
    if (findings[0].line == 0 || findings[0].kind == FindingKind::forbidden ||
        !inherited_limits(toolkit_.policy(cache_, cpu_seconds)).any().empty()) {
      prove_toolchain(architecture);
    }
    return findings;
  }
  for (const fs::path& product : made.products()) store_in_cache(product, build.folder / product.filename());
  return build;
}

void Builder::prove_toolchain(int architecture) const {
  const TempFolder draft(cache_);
  const Source source{"proof.cu",
                      "#include <cstdio>\n#include <vector>\n__global__ void k() {}\nvoid proof() { k<<<1, 1>>>(); }\n",
                      {}};
  std::vector<Finding> findings;
  try {
    findings = make({draft.path(), source.name, architecture}, source, {{{"proof", "void proof()"}}}, kTrustedSeconds);
  } catch (const UnexplainedFailure& failure) {
    if (const std::optional<std::string> fault = toolchain_fault(toolkit_, failure.output)) throw SetupError(*fault);
    throw;
  }
  if (findings.empty()) return;
  throw SetupError(toolchain_fault(toolkit_, findings[0].message)
                       .value_or(fmt::format("{} and {} cannot build even a known-good file on this machine: {}; {}",
                                             toolkit_.nvcc.program.string(), toolkit_.host.program.string(),
                                             findings[0].message, kOtherCompilerRemedy)));
}

void Builder::assemble(const Build& build, int card, int cpu_seconds) const {
  if (is_intact(build.cubin(card))) return;
  const TempFolder work(cache_);
  fs::copy_file(build.optimised_ptx(), work.path() / "device.ptx");
  const Completed run =
      toolkit_.run({toolkit_.tool("ptxas"), fmt::format("-arch=sm_{}", card), "device.ptx", "-o", "device.cubin"},
                   work.path(), cpu_seconds);
  if (run.status.ok()) return store_in_cache(work.path() / "device.cubin", build.cubin(card));
  if (toolkit_.assembles_for(card))
    throw std::runtime_error("ptxas cannot assemble for this card: " + run.output.substr(0, 400));
  fs::remove(build.cubin(card));
}

}  // namespace gridmark
