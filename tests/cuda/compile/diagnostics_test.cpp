#include "cuda/compile/diagnostics.h"

#include <gmock/gmock.h>

namespace gridmark {
namespace {

/// Lines 1 to 5 are the main file's, 6 to 8 those of a/util.h, and 9 to 11 those of util.h.
Source three_files() {
  return {"one.cu",
          "// cudaIpcGetMemHandle\nthrust::sort(a, b);\ncudaIpcGetMemHandle(&h, p);\nasm(\"wgmma.fence.sync;\");\n",
          {{"a/util.h", "\n\n"}, {"util.h", "\n\n"}}};
}

std::string summary(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings)
    text += std::to_string(finding.line) + " " + std::string(name_of(finding.kind)) + ": " + finding.subject + ";";
  return text;
}

std::string compiled(const std::string& output) { return summary(compiler_findings(output, three_files())); }

std::string linked(const std::string& output) {
  return summary(linker_findings(output, three_files(), {{{"entry"}}}, {}));
}

TEST(Diagnostics, PlacesErrorsInTheFileThatTheCompilerNames) {
  EXPECT_EQ(compiled("util.h(2): error: a\na/util.h(2): error: b\na/../util.h:1:9: error: c\none.cu(3): error: d\n"
                     "/usr/include/util.h(2): error: e\n"),
            "10 compile-error: a;7 compile-error: b;9 compile-error: c;3 compile-error: d;0 compile-error: e;");
}

TEST(Diagnostics, PlacesAnErrorInALibrarysTemplateOnItsUse) {
  EXPECT_EQ(compiled("/cuda/include/groups.h(861): error: bad size\n  static_assert(ok);\n    detected during:\n"
                     "      instantiation of class \"base\" at line 997\n"
                     "      instantiation of class \"tile\" at line 2 of util.h\n"),
            "10 compile-error: bad size;");
}

TEST(Diagnostics, NamesFeaturesThatDoNotBuild) {
  EXPECT_EQ(compiled("one.cu(2): error: kernel launch from __device__ or __global__ functions requires separate "
                     "compilation mode\n"),
            "2 unsupported: launching a kernel from a kernel;");
  EXPECT_EQ(compiled("one.cu(1): error: slip\none.cu(2): error: __cluster_dims__ is not supported for this GPU "
                     "architecture\none.cu(3): error: namespace \"cooperative_groups\" has no member \"this_cluster\"\n"
                     "one.cu(4): error: identifier \"cluster\" is undefined\n"),
            "1 compile-error: slip;2 unsupported: a thread block cluster;");
  EXPECT_EQ(compiled("ptxas one.ptx, line 21; error   : Instruction 'wgmma.fence' not supported on .target 'sm_80'\n"),
            "4 unsupported: a warpgroup's matrix operation;");
  EXPECT_EQ(compiled("In file included from /cuda/include/all.h:3,\n                 from one.cu:2:\n"
                     "/cuda/include/cuda_gl_interop.h:68:10: fatal error: GL/gl.h: No such file or directory\n"),
            "2 unsupported: graphics;");
  EXPECT_THAT(compiled("one.cu(3): error: namespace \"cooperative_groups\" has no member \"this_blok\"\n"),
              ::testing::StartsWith("3 compile-error"));
}

TEST(Diagnostics, FindsTheCallOfAFunctionThatTheLinkerLacks) {
  EXPECT_EQ(linked("/tmp/work/a/util.h:1: undefined reference to `cublasSgemm_v2'\n"
                   "/usr/bin/ld: /tmp/work/util.h:1: undefined reference to `cuInit'\n"
                   "/cuda/include/util.h:1: undefined reference to `cudaIpcGetMemHandle'\n"
                   "ld: host.o: in function `int thrust::detail::run<int>(int)':\n"
                   "/cuda/include/run.h:9: undefined reference to `cudaNovelty_v2'\n"
                   "/cuda/include/run.h:9: undefined reference to `__cxa_throw'\n"
                   "/tmp/work/one.cu:4: undefined reference to `mapa'\n"),
            "6 unsupported: cuBLAS;9 unsupported: the driver API;3 unsupported: sharing memory between processes;"
            "2 unsupported: the function `cudaNovelty`;0 compile-error: __cxa_throw;4 compile-error: mapa;");
}

TEST(Diagnostics, CallsTwoDefinitionsInOwnFilesAnError) {
  EXPECT_EQ(linked("/w/util.h:1: multiple definition of `total'; one.o:/w/one.cu:2: first defined here\n"),
            "9 compile-error: total;");
}

TEST(UnsupportedFinding, NamesTheFeatureAndWhatRunsInItsPlace) {
  for (const auto& [what, feature, remedy] : std::vector<std::array<const char*, 3>>{
           {"the PTX symbol `%cluster_ctarank`", "a thread block cluster", "global memory"},
           {"the PTX instruction `ld.shared::cluster.u32`", "a thread block cluster", "global memory"},
           {"the PTX instruction `cp.async.bulk.shared::cluster.global`", "a bulk asynchronous copy", "memcpy_async"},
           {"the PTX instruction `cvt.rn.satfinite.e4m3x2.f32`", "8 bits", "__half"},
           {"the PTX instruction `vabsdiff4.u32.u32.u32`", "video", "shifts"},
           {"the PTX instruction `novel.b32`", "this line's operation", "plain C++"},
           {"the function `curandCreateGenerator`", "cuRAND's host API", "<random>"},
           {"layered and cubemap arrays", "layered", "plain 1D"},
           {"host code that starts threads", "threads", "streams"}}) {
    const Finding finding = unsupported_finding(what);
    EXPECT_THAT(finding.message, ::testing::HasSubstr(feature));
    EXPECT_THAT(finding.help, ::testing::HasSubstr(remedy)) << what;
    EXPECT_EQ(unsupported_finding(finding.subject).help, finding.help);
  }
}

}  // namespace
}  // namespace gridmark
