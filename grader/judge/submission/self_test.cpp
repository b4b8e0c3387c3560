#include "judge/submission/self_test.h"

#include <fmt/format.h>

#include "cuda/compile/line_finder.h"
#include "cuda/server/host_run.h"
#include "cuda/sim/sim_device.h"

namespace gridmark {
namespace {

constexpr int kProbeSeconds = 120;
constexpr std::uint64_t kProbeMegabytes = 512, kProbeSteps = 1000;

constexpr const char* kProbe = R"(#include <cassert>
#include <cstdio>
#include <vector>
__device__ int answer;
__global__ void store(int value) { answer = value; }
void probe(int opens_a_file) {
  if (opens_a_file) std::fopen("/dev/zero", "r");
  std::vector<int> got(1);
  store<<<1, 1>>>(42);
  cudaMemcpyFromSymbol(got.data(), answer, sizeof(int));
  std::printf("stored %d\n", got[0]);
  assert(got[0] == 42);
}
)";

BuildResult build_probe(const Builder& builder, int architecture, const std::string& head = {}) {
  return builder.build({"probe.cu", head + kProbe, {}}, {{{"probe", "void probe(int opens_a_file)", {"int"}}}},
                       architecture, kProbeSeconds);
}

/// What stopped the probe, if anything did.
std::optional<Finding> run_probe(const Builder& builder, int architecture, bool opens_a_file) {
  const BuildResult result = build_probe(builder, architecture);
  if (const auto* findings = std::get_if<std::vector<Finding>>(&result)) return findings->front();
  const auto& build = std::get<Build>(result);
  const Toolkit& toolkit = builder.toolkit();
  sim::Image image(ptx::parse(read_file(build.optimised_ptx()), build.lines()));
  const ResourceTable resources = read_resource_report(read_file(build.resource_report()));
  PrintedOutput output(kProbeSteps, kProbeSteps);
  sim::SimDevice device(image, resources, {architecture, kProbeSteps}, output);
  LineFinder lines(toolkit, build);
  FindingLog log;
  Session session(device, image.module(),
                  {.arguments = {{opens_a_file ? 1U : 0U, 0}},
                   .device_memory_mb = kProbeMegabytes,
                   .call_limit = kProbeSteps,
                   .cuda_major = toolkit.nvcc.major(),
                   .locate = [&](const CallStack& stack) { return lines.line_of(stack); }},
                  log);
  return run_host({build.program(), kProbeSeconds, kProbeMegabytes, toolkit.isolate}, session, output);
}

}  // namespace

void prove_a_run(const Builder& builder, int architecture) {
  // The probe's build may come from the cache, so the compilers are tested separately.
  builder.prove_toolchain(architecture);
  builder.toolkit().tool("addr2line");
  if (const std::optional<Finding> stop = run_probe(builder, architecture, false)) {
    throw SetupError(fmt::format("a right program from {} does not run here: {}; {}",
                                 builder.toolkit().host.program.string(), stop->message, kOtherCompilerRemedy));
  }
}

void prove_confinement(const Builder& builder, int architecture) {
  const std::optional<Finding> stop = run_probe(builder, architecture, true);
  if (!stop || stop->kind != FindingKind::forbidden) throw SetupError("a test program was able to ask for a file");
  if (!builder.toolkit().isolate) return;
  std::error_code no_folder;
  const fs::path temporary = fs::temp_directory_path(no_folder);
  if (no_folder) throw SetupError("there is no folder for temporary files; correct TMPDIR");
  const TempFolder outside(temporary);
  write_file(outside.path() / "canary.h", "");
  const std::string include = fmt::format("#include \"{}\"\n", (outside.path() / "canary.h").string());
  if (std::holds_alternative<Build>(build_probe(builder, architecture, include)))
    throw SetupError("the compiler was able to read a file in " + temporary.string());
}

}  // namespace gridmark
