// Each probe has to print in the simulator what it printed on a real GPU. probes/probe.cuh describes the format.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "common/simulated_program.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

constexpr int kRecordedCudaMajor = 13;

fs::path hardware_folder() { return source_folder() / "tests/cuda/sim/hardware"; }

std::vector<std::string> families() {
  std::vector<std::string> names;
  for (const fs::directory_entry& file : fs::directory_iterator(hardware_folder() / "probes")) {
    if (file.path().extension() == ".cu") names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

bool close_enough(const std::string& actual, const std::string& recorded, double tolerance) {
  const double a = std::strtod(actual.c_str(), nullptr), b = std::strtod(recorded.c_str(), nullptr);
  return std::isfinite(b) && std::fabs(a - b) <= tolerance * std::max(1.0, std::fabs(b));
}

/// Empty if the lines agree.
std::string disagreement(const std::string& actual, const std::string& recorded) {
  const std::string label = recorded.substr(0, recorded.find(':') + 1);
  const std::vector<std::string> ours = split(actual.substr(std::min(label.size(), actual.size())), ' ');
  const std::vector<std::string> theirs = split(recorded.substr(label.size()), ' ');
  if (!actual.starts_with(label) || ours.size() != theirs.size()) {
    return "simulated `" + actual.substr(0, 200) + "`, recorded `" + recorded.substr(0, 200) + "`";
  }
  const std::size_t tilde = label.find(" ~");
  std::string report;
  for (std::size_t i = 0; i < ours.size() && report.size() < 300; ++i) {
    if (ours[i] == theirs[i]) continue;
    if (tilde != std::string::npos && close_enough(ours[i], theirs[i], std::stod(label.substr(tilde + 2)))) continue;
    report += " word " + std::to_string(i) + " is " + ours[i] + ", recorded " + theirs[i] + ";";
  }
  return report.empty() ? report : label + report;
}

TEST(Comparison, HoldsWordsExactlyAndNumbersToTheirTolerance) {
  EXPECT_EQ(disagreement("add: 1 ff", "add: 1 ff"), "");
  EXPECT_NE(disagreement("add: 1 fe", "add: 1 ff"), "");
  EXPECT_NE(disagreement("add: 1", "add: 1 ff"), "");
  EXPECT_EQ(disagreement("sin ~0.01: 100.5 nan", "sin ~0.01: 100 nan"), "");
  EXPECT_NE(disagreement("sin ~0.01: 102", "sin ~0.01: 100"), "");
  EXPECT_NE(disagreement("sin ~0.01: nan", "sin ~0.01: 100"), "");
  EXPECT_NE(disagreement("sin ~0.01: 1", "sin ~0.01: inf"), "");
}

void expect_as_recorded(const SimulatedRun& run, const std::string& family) {
  const std::vector<std::string> recorded = split(read_file(hardware_folder() / "recorded" / (family + ".txt")), '\n');
  const std::vector<std::string> actual = split(run.output, '\n');
  EXPECT_EQ(actual.size(), recorded.size());
  std::string report;
  for (std::size_t i = 0; i < std::min(actual.size(), recorded.size()); ++i) {
    if (const std::string text = disagreement(actual[i], recorded[i]); !text.empty()) report += text + "\n";
  }
  EXPECT_TRUE(report.empty()) << report;
}

class Replay : public ::testing::TestWithParam<std::string> {};

TEST_P(Replay, PrintsWhatTheCardDidAndIsNotAccused) {
  const Build build = build_file(hardware_folder() / "probes" / (GetParam() + ".cu"), {"probe", "void probe()", {}},
                                 GetParam().ends_with("_sm90") ? 90 : kArchitecture);
  for (const Ptx ptx : {Ptx::optimised, Ptx::debug}) {
    SCOPED_TRACE(ptx == Ptx::debug ? "-G" : "optimised");
    const SimulatedRun run = SimulatedProgram(build, ptx).run({}, {.cuda_major = kRecordedCudaMajor});
    expect_as_recorded(run, GetParam());
    for (const Finding& finding : run.findings()) {
      const bool refusal = finding.kind == FindingKind::api_error || finding.kind == FindingKind::launch_error;
      EXPECT_TRUE(refusal && (GetParam().ends_with("errors") || GetParam() == "mapped"))
          << "line " << finding.line << ": " << finding.message;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Hardware, Replay, ::testing::ValuesIn(families()),
                         [](const auto& family) { return family.param; });

}  // namespace
}  // namespace gridmark::testing
