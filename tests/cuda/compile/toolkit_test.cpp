// Which compilers gridmark takes, on machines that are set up as clusters, containers and distributions set them up.
#include "common/toolkit.h"

#include <gmock/gmock.h>

#include "cuda/compile/builder.h"
#include "cuda/compile/nvcc_wheels.h"
#include "cuda/compile/own_code.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Compilers : public ::testing::Test {
 protected:
  Compilers() {
    search_.settings = {folder_.path() / "site/bin"};
    search_.prefix = folder_.path() / "prefix";
    search_.cache = folder_.path() / "cache";
  }

  fs::path script(const fs::path& name, const std::string& command) const {
    fs::path file = folder_.path() / "site/bin" / name;
    write_file(file, "#!/bin/sh\n" + command + "\n");
    fs::permissions(file, fs::perms::owner_all);
    return file.lexically_normal();
  }
  fs::path wrapper(const std::string& name, const fs::path& program, const std::string& flags = {}) const {
    return script(name, "exec '" + program.string() + "' " + flags + " \"$@\"");
  }
  fs::path gcc_of_version(const std::string& name, int major) const {
    return wrapper(name, plain_.host.program, "-U__GNUC__ -D__GNUC__=" + std::to_string(major));
  }
  /// It only says what it is.
  fs::path nvcc_of_version(const fs::path& top, const std::string& version) const {
    for (const char* name : {"bin/nvcc.profile", "include/cuda_runtime_api.h", "include/crt/host_config.h"})
      write_file(folder_.path() / top / name, "");
    return script(folder_.path() / top / "bin/nvcc", "echo 'Cuda compilation tools, release, V" + version + "'");
  }
  void put_on_path(const fs::path& program) { search_.settings.search_path += ":" + program.parent_path().string(); }

  Toolkit found(std::optional<int> driver_cuda = {}) const { return find_toolkit(search_, true, driver_cuda); }
  BuildResult build(const Toolkit& toolkit, const std::string& head = {}) const {
    return Builder(toolkit, search_.cache)
        .build({"one.cu", head + "\n__global__ void k() {}\nvoid one() { k<<<1, 1>>>(); }\n"},
               {{{"one", "void one()"}}}, 75, 120);
  }

  const TempFolder folder_;
  ToolkitSearch search_ = toolkit_search();
  const Toolkit plain_ = find_toolkit(search_, true);
};

TEST_F(Compilers, AWrapperOfNvccLeadsToTheRealToolkit) {
  wrapper("nvcc", plain_.nvcc.program);
  search_.settings.host_compiler = plain_.host.program;
  EXPECT_EQ(found().nvcc.program, plain_.nvcc.program);
  EXPECT_EQ(found().identity, plain_.identity);
  EXPECT_TRUE(std::holds_alternative<Build>(build(found())));
}

TEST_F(Compilers, NvccRunsOnceAtATimeOnOneCore) {
  Toolkit toolkit = plain_;
  toolkit.isolate = false;
  toolkit.nvcc.program =
      script("nvcc", "mkdir running || exit 4\n'" + plain_.nvcc.program.string() + "' \"$@\" && rmdir running");
  const BuildResult result =
      Builder(toolkit, search_.cache, 1).build({"one.cu", "void one() {}"}, {{{"one", "void one()"}}}, 75, 120);
  EXPECT_TRUE(std::holds_alternative<Build>(result));
}

TEST_F(Compilers, AWrapperOfTheHostCompilerOpensOnlyTheCompilersOwnFolders) {
  // The driver looks for the rest of GCC beside itself.
  const fs::path prefix = folder_.path() / "elsewhere";
  fs::create_directories(prefix / "bin");
  fs::copy_file("/usr/bin/g++", prefix / "bin/g++");
  for (const char* part : {"lib", "libexec"}) fs::create_directory_symlink(fs::path("/usr") / part, prefix / part);
  write_file(prefix / "share/canary.h", "");
  wrapper("g++", prefix / "bin/g++");
  EXPECT_TRUE(std::holds_alternative<Build>(build(found())));

  const BuildResult prying = build(found(), "#include \"" + (prefix / "share/canary.h").string() + "\"");
  EXPECT_EQ(std::get<std::vector<Finding>>(prying).at(0).kind, FindingKind::forbidden);
}

TEST_F(Compilers, TheNamedNvccComesFirstAndThenThatOnPath) {
  const fs::path on_path = nvcc_of_version("a", "12.8.93"), named = nvcc_of_version("b", "13.1.1");
  put_on_path(on_path);
  EXPECT_EQ(found().nvcc.program, on_path);
  for (const fs::path& name : {named, named.parent_path(), folder_.path() / "b"}) {
    search_.settings.nvcc = name;
    EXPECT_EQ(found(12).nvcc.program, named);
  }
}

TEST_F(Compilers, ANamedNvccThatIsUnusableIsNotPassedOver) {
  for (const auto& [nvcc, cause] :
       {std::pair{script("nvcc", "echo load the cuda module first; exit 1"), "load the cuda module first"},
        {nvcc_of_version("old", "11.5.119"), "is of CUDA 11.5.119, and gridmark needs CUDA 12 or 13"},
        {folder_.path() / "none", "there is no such nvcc"}}) {
    search_.settings.nvcc = nvcc;
    EXPECT_THAT([&] { found(); }, ThrowsMessage<SetupError>(HasSubstr(cause)));
  }
}

TEST_F(Compilers, AnUnusableNvccOnPathIsPassedOver) {
  script("nvcc", "exit 1");
  put_on_path(nvcc_of_version("old", "11.5.119"));
  put_on_path(nvcc_of_version("good", "12.9.86"));
  EXPECT_EQ(found().nvcc.version, "12.9.86");
}

TEST_F(Compilers, TheDriverDecidesBetweenMajorVersions) {
  put_on_path(nvcc_of_version("new", "13.1.1"));
  put_on_path(nvcc_of_version("old", "12.9.86"));
  EXPECT_EQ(found().nvcc.version, "13.1.1");
  EXPECT_EQ(found(13).nvcc.version, "13.1.1");
  EXPECT_EQ(found(12).nvcc.version, "12.9.86");
  EXPECT_EQ(found(11).nvcc.version, "13.1.1");
}

TEST_F(Compilers, WheelsAreLookedForBesideGridmarkInTheCacheAndInPython) {
  const fs::path beside = nvcc_of_version("prefix/lib/python3.10/dist-packages/nvidia/cu13", "13.0.88");
  // As pip, it installs two files in its target.
  script("python3", R"([ "$1" = -c ] && printf /elsewhere && exit
while [ "$1" != --target ]; do shift; done
mkdir -p "$2/nvidia/cu13/bin" && touch "$2/nvidia/cu13/bin/nvcc" "$2/nvidia/cu13/header.h")");
  fetch_nvcc(search_);
  const fs::path fetched = fs::directory_iterator(search_.cache)->path() / "nvidia/cu13";
  EXPECT_THAT(nvcc_wheel_folders(search_),
              ::testing::ElementsAre(beside.parent_path(), search_.prefix / "nvidia/cu13/bin", fetched / "bin",
                                     "/elsewhere/nvidia/cu13/bin"));

  fs::remove(fetched / "header.h");
  EXPECT_THAT(nvcc_wheel_folders(search_), ::testing::Not(::testing::Contains(fetched / "bin")));
  fetch_nvcc(search_);
  EXPECT_TRUE(has_fetched_nvcc(search_.cache));
  EXPECT_TRUE(fs::exists(fetched / "header.h"));
}

TEST_F(Compilers, AFailedFetchSaysWhyAndLeavesNothing) {
  EXPECT_THAT([&] { fetch_nvcc(search_); }, ThrowsMessage<SetupError>(HasSubstr("python3 is missing")));
  script("python3", "echo No module named pip; exit 1");
  EXPECT_THAT([&] { fetch_nvcc(search_); }, ThrowsMessage<SetupError>(HasSubstr("install python3-pip")));
  script("python3", "echo the network is down; exit 1");
  EXPECT_THAT([&] { fetch_nvcc(search_); }, ThrowsMessage<SetupError>(HasSubstr("the network is down")));
  EXPECT_TRUE(fs::is_empty(search_.cache));
}

TEST_F(Compilers, AGccThatIsTooNewYieldsToAnOlderOne) {
  const fs::path too_new = gcc_of_version("g++", 99);
  const std::vector<fs::path> folders{too_new.parent_path()};
  EXPECT_THAT([&] { choose_host_compiler(plain_.nvcc, {}, folders); },
              ThrowsMessage<SetupError>(
                  AllOf(HasSubstr("is g++ 99, and nvcc " + plain_.nvcc.version + " accepts none newer than"),
                        HasSubstr("set NVCC_CCBIN"))));
  const fs::path older = wrapper("g++-11", plain_.host.program);
  EXPECT_EQ(choose_host_compiler(plain_.nvcc, {}, folders).program, older);
}

TEST_F(Compilers, NvccCcbinNamesTheHostCompilerOfEveryStep) {
  const fs::path named = wrapper("../own/g++", "/usr/bin/gcc", "-DFROM_CCBIN");
  wrapper("g++", "/bin/false");
  for (const fs::path& name : {named.parent_path(), named}) {
    search_.settings.host_compiler = name;
    EXPECT_EQ(found().host.program, named);
  }
  EXPECT_TRUE(std::holds_alternative<Build>(build(found(), "#ifndef FROM_CCBIN\n#error\n#endif")));

  search_.settings.host_compiler = gcc_of_version("g++-4", 4).filename();
  EXPECT_THAT([&] { found(); }, ThrowsMessage<SetupError>(HasSubstr("is g++ 4, and gridmark needs 8 or newer")));
  search_.settings.host_compiler = "none";
  EXPECT_THAT([&] { found(); }, ThrowsMessage<SetupError>(HasSubstr("NVCC_CCBIN is `none`")));
}

TEST_F(Compilers, AMissingStaticLibraryIsTheMachinesFault) {
  script("g++",
         "case \" $* \" in *' -static '*) echo '/usr/bin/ld: cannot find -lc' >&2; exit 1;; esac\nexec /usr/bin/g++ "
         "\"$@\"");
  EXPECT_THAT([&] { build(found()); }, ThrowsMessage<SetupError>(AllOf(HasSubstr("glibc-static and libstdc++-static"),
                                                                       HasSubstr("without root"))));
}

TEST_F(Compilers, AGlibcThatDeclaresCudasMathFunctionsIsNoObstacle) {
  // These stand for the version and the declaration of glibc 2.42.
  const fs::path headers = folder_.path() / "site/include";
  write_file(headers / "features.h",
             "#include_next <features.h>\n#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ 42\n");
  write_file(headers / "bits/mathcalls.h", R"(#include_next <bits/mathcalls.h>
#if __GLIBC_USE_IEC_60559_FUNCS_EXT_C23
extern int rsqrt(double) noexcept;
#endif
)");
  wrapper("g++", "/usr/bin/g++", "-D__GLIBC_USE_IEC_60559_FUNCS_EXT_C23=1 -isystem '" + headers.string() + "'");
  EXPECT_TRUE(std::holds_alternative<Build>(build(found(), "#include <cmath>")));
}

TEST_F(Compilers, AStudentsWordsAreNeverTakenForTheMachinesFault) {
  const BuildResult result = build(plain_, "#error cannot find -lc, unsupported GNU version");
  EXPECT_EQ(std::get<std::vector<Finding>>(result).at(0).kind, FindingKind::compile_error);
}

TEST_F(Compilers, AHeaderThatOnlySomeToolkitsHaveIsNoErrorOfTheStudents) {
  const auto kind = [](const std::string& header) {
    return compiler_findings("one.cu:1:10: fatal error: " + header + ": No such file or directory\n", {"one.cu"})
        .at(0)
        .kind;
  };
  for (const char* header : {"curand_kernel.h", "nvml.h", "nvrtc.h", "span"})
    EXPECT_EQ(kind(header), FindingKind::unsupported);
  EXPECT_EQ(kind("spanner.h"), FindingKind::compile_error);
}

TEST_F(Compilers, TheRuntimeIsBuiltOnceForAnotherToolkit) {
  Toolkit toolkit = plain_;
  toolkit.nvcc.version = "12.0.0";
  const fs::path first = std::get<Build>(build(toolkit)).program();
  const fs::path runtime = client_for(toolkit, search_.cache);
  EXPECT_EQ(runtime.parent_path().parent_path(), search_.cache);
  const fs::file_time_type made = fs::last_write_time(runtime);
  EXPECT_NE(std::get<Build>(build(toolkit, "// another")).program(), first);
  EXPECT_EQ(fs::last_write_time(runtime), made);

  const std::string whole = read_file(runtime);
  fs::resize_file(runtime, 100);
  EXPECT_EQ(read_file(client_for(toolkit, search_.cache)).size(), whole.size());
}

}  // namespace
}  // namespace gridmark::testing
