// The measures of constant memory, atomics, tensor cores and overlap, as `check` takes them. In each file the size
// of a case chooses what the code does, so that one build serves many cases.
#include <fmt/format.h>

#include "common/program.h"

namespace gridmark::testing {
namespace {

using ::testing::DoubleNear;

/// Takes each measure on each case of the groups `small` and `big`.
class TakenMeasures {
 public:
  TakenMeasures(const std::string& lab, const std::string& file, const std::string& cases,
                const std::vector<std::string>& measures) {
    const TempFolder folder;
    // Half precision is far outside the usual tolerance.
    std::string rubric = fmt::format(
        "version: 1\nlab: {}\ntolerance: {{largest: 10000, rms: 10000}}\ncases: {}\ncriteria:\n", lab, cases);
    for (const std::string& measure : measures) {
      rubric += fmt::format(
          "  - {{id: {0}, kind: technique, points: 1, cases: [small, big], require: {{measure: {0}, full: 2, zero: "
          "0}}}}\n",
          measure);
    }
    write_file(folder.path() / "rubric.yaml", rubric);
    result_ = check(source_folder() / "tests/judge/sim_case" / file,
                    {"--lab", lab, "--rubric", folder.path() / "rubric.yaml"})
                  .result();
    EXPECT_EQ(result_["verdict"], "pass") << result_["findings"];
  }

  double of(const std::string& measure, const std::string& size) const {
    for (const json& criterion : result_["criteria"]) {
      for (const json& taken : criterion.at("measures")) {
        if (taken["measure"] == measure && taken["case"] == size) return taken["value"];
      }
    }
    throw std::runtime_error(measure + " was not measured on " + size);
  }

 private:
  json result_;
};

TEST(TechniqueMeasures, TellConstantMemoryAtomicsAndTensorCoresFromPadding) {
  const TakenMeasures taken(
      "matmul", "measured_products.cu",
      "[{group: small, sizes: [16x16x16, 32x16x16, 48x16x16, 64x16x16, 80x16x16, 96x16x16, "
      "112x16x16, 128x16x16, 144x16x16, 160x16x16]}, "
      "{group: big, large: true, sizes: [160032x16x16, 160048x16x16, 160096x16x16, 160112x16x16]}]",
      {"constant_share", "global_atomics_per_point", "shared_atomics_per_point", "tensor_share"});
  for (const char* measure :
       {"constant_share", "global_atomics_per_point", "shared_atomics_per_point", "tensor_share"}) {
    EXPECT_EQ(taken.of(measure, "16x16x16"), 0) << "plain: " << measure;
    EXPECT_EQ(taken.of(measure, "160x16x16"), 0) << "padded: " << measure;
  }
  for (const char* size : {"32x16x16", "48x16x16", "64x16x16", "160032x16x16", "160048x16x16"})
    EXPECT_THAT(taken.of("constant_share", size), DoubleNear(0.5, 0.01)) << size;

  EXPECT_EQ(taken.of("global_atomics_per_point", "80x16x16"), 1);
  EXPECT_EQ(taken.of("shared_atomics_per_point", "80x16x16"), 0);
  for (const char* size : {"96x16x16", "160096x16x16"}) {
    EXPECT_THAT(taken.of("global_atomics_per_point", size), DoubleNear(1.0 / 16, 1e-3)) << size;
    EXPECT_THAT(taken.of("shared_atomics_per_point", size), DoubleNear(1, 1e-3)) << size;
  }

  for (const char* size : {"112x16x16", "128x16x16", "160112x16x16"})
    EXPECT_EQ(taken.of("tensor_share", size), 1) << size;
  EXPECT_THAT(taken.of("tensor_share", "144x16x16"), DoubleNear(1.0 / 9, 1e-3));
}

TEST(TechniqueMeasures, FindOverlapOnlyInAPipeline) {
  const TakenMeasures taken("transpose", "measured_pipelines.cu",
                            "[{group: small, sizes: [1x64, 1x68, 1x72, 1x76, 1x80, 1x84, 1x88, 1x92]}, "
                            "{group: big, large: true, sizes: [1x16000000, 1x16000004]}]",
                            {"overlap"});
  // The largest small case scores 0, so it cannot have stood in for the large one.
  for (const char* size : {"1x64", "1x16000000"}) EXPECT_EQ(taken.of("overlap", size), 1) << size;
  for (const char* size : {"1x68", "1x72", "1x76", "1x80", "1x84", "1x88", "1x92", "1x16000004"})
    EXPECT_EQ(taken.of("overlap", size), 0) << size;
}

}  // namespace
}  // namespace gridmark::testing
