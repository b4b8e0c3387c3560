// Clusters, containers and distributions often put a script on PATH in a compiler's place.
#include "compile/toolkit.h"

#include <gmock/gmock.h>

#include "common/places.h"
#include "compile/builder.h"
#include "support/errors.h"

namespace gridmark::testing {
namespace {

class Wrapper : public ::testing::Test {
 protected:
  fs::path script(const std::string& name, const std::string& command) const {
    fs::path file = folder_.path() / "site/bin" / name;
    write_file(file, "#!/bin/sh\n" + command + "\n");
    fs::permissions(file, fs::perms::owner_all);
    return file;
  }

  fs::path wrapper_of(const fs::path& program) const {
    return script(program.filename(), "exec '" + program.string() + "' \"$@\"");
  }

  BuildResult build(const Toolkit& toolkit, const std::string& head = {}) const {
    return Builder(toolkit, folder_.path() / "cache")
        .build({"one.cu", head + "\n__global__ void k() {}\nvoid one() { k<<<1, 1>>>(); }\n"},
               {"one", "void one()", {}}, 75, 120);
  }

  const TempFolder folder_;
  const Toolkit plain_ = find_toolkit("", runtime_library(), true);
};

TEST_F(Wrapper, OfNvccLeadsToTheRealToolkit) {
  const Toolkit toolkit = toolkit_of(wrapper_of(plain_.nvcc), plain_.host_compiler, runtime_library(), true);
  EXPECT_EQ(toolkit.nvcc, plain_.nvcc);
  EXPECT_EQ(toolkit.identity, plain_.identity);
  EXPECT_TRUE(std::holds_alternative<Build>(build(toolkit)));
}

TEST_F(Wrapper, OfNvccRunsOnceAtATimeOnOneCore) {
  Toolkit toolkit = find_toolkit("", runtime_library(), false);
  toolkit.nvcc = script("nvcc", "mkdir running || exit 4\n'" + plain_.nvcc.string() + "' \"$@\" && rmdir running");
  const BuildResult result = Builder(toolkit, folder_.path() / "cache", 1)
                                 .build({"one.cu", "void one() {}"}, {"one", "void one()", {}}, 75, 120);
  EXPECT_TRUE(std::holds_alternative<Build>(result));
}

TEST_F(Wrapper, OfTheHostCompilerOpensOnlyTheCompilersOwnFolders) {
  // The driver looks for the rest of GCC beside itself.
  const fs::path prefix = folder_.path() / "elsewhere";
  fs::create_directories(prefix / "bin");
  fs::copy_file(plain_.host_compiler, prefix / "bin/g++");
  fs::create_directory_symlink(plain_.host_prefix / "lib", prefix / "lib");
  write_file(prefix / "share/canary.h", "");
  const Toolkit toolkit = toolkit_of(plain_.nvcc, wrapper_of(prefix / "bin/g++"), runtime_library(), true);
  EXPECT_TRUE(std::holds_alternative<Build>(build(toolkit)));

  const BuildResult prying = build(toolkit, "#include \"" + (prefix / "share/canary.h").string() + "\"");
  EXPECT_EQ(std::get<std::vector<Finding>>(prying).at(0).kind, FindingKind::forbidden);
}

TEST_F(Wrapper, ThatIsBrokenIsRefusedInItsOwnWords) {
  const fs::path broken = script("nvcc", "echo load the cuda module first; exit 1");
  EXPECT_THAT([&] { toolkit_of(broken, plain_.host_compiler, runtime_library(), true); },
              ::testing::ThrowsMessage<SetupError>(::testing::HasSubstr("load the cuda module first")));
}

}  // namespace
}  // namespace gridmark::testing
