// What stays secret, and what no output may overwrite.
#include "cli/class_test.h"
#include "course/intake/file_tree.h"

namespace gridmark::testing {
namespace {

using Privacy = ClassTest;

fs::perms mode_of(const fs::path& path) { return fs::status(path).permissions(); }

TEST_F(Privacy, InputsComeFromASecretThatIsMadeOnceForACourse) {
  hand_in("s1", right());
  const auto seed_of = [&](const std::string& run, const std::string& user, const std::vector<std::string>& more = {}) {
    gridmark(grade_arguments(run, more), {"XDG_STATE_HOME=" + place(user).string()});
    return json::parse(read_file(place(run) / "results/s1/indexing.json"))["seed"].get<std::string>();
  };
  const std::string seed = seed_of("first", "user-1");
  EXPECT_EQ(seed_of("second", "user-1"), seed);
  EXPECT_EQ(seed_of("first", "user-2"), seed);
  EXPECT_NE(seed_of("third", "user-2"), seed);
  fs::create_directory(place("course"));
  EXPECT_EQ(seed_of("fourth", "user-1", {"--course", place("course")}),
            seed_of("fifth", "user-2", {"--course", place("course")}));
  EXPECT_EQ(mode_of(place("course/.gridmark-secret")), fs::perms(0600));

  gridmark({"gradescope", "--rubric", rubric_, "--out", place("a.zip")},
           {"XDG_STATE_HOME=" + place("user-1").string()});
  std::string rubric;
  visit_tree(place("a.zip"), [&](const TreeEntry& entry) {
    if (entry.path.filename() == "indexing.yaml") rubric = entry.read(entry.bytes);
  });
  EXPECT_THAT(rubric, HasSubstr("seed: " + seed));
}

TEST_F(Privacy, ARunIsItsOwnersAndARewrittenFileKeepsItsMode) {
  hand_in("s1", right());
  grade();
  EXPECT_EQ(mode_of(place("run")), fs::perms::owner_all);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(place("run")))
    EXPECT_EQ(mode_of(entry) & ~fs::perms::owner_all, fs::perms::none) << entry;
  const std::vector<std::string> exporting{"export", place("run"), "--format", "csv", "--out", place("up.csv")};
  gridmark(exporting);
  EXPECT_EQ(mode_of(place("up.csv")), fs::perms(0600));
  gridmark({"repro", place("run"), "s1", "--out", place("bug")});
  EXPECT_EQ(mode_of(place("bug")), fs::perms::owner_all);
  for (const char* name : {"up.csv", "run/gradebook.csv"}) fs::permissions(place(name), fs::perms(0640));
  gridmark({"adjust", place("run"), "s1", "--points", "-1"});
  gridmark(exporting);
  for (const char* name : {"up.csv", "run/gradebook.csv"}) {
    EXPECT_THAT(read_file(place(name)), HasSubstr("s1,s1,9,"));
    EXPECT_EQ(mode_of(place(name)), fs::perms(0640));
  }
}

TEST_F(Privacy, NoOutputOverwritesASourceOrARecord) {
  hand_in("s1", right());
  grade();
  const std::string source = place("class/s1/indexing.cu"), other = write("other.cu", right()),
                    plain = write("plain", right());
  const std::string records = read_file(place("run/run.json"));
  fs::create_symlink(other, place("link.json"));
  using Arguments = std::vector<std::string>;
  for (const Arguments& command :
       {Arguments{"check", source, "--json", other},
        {"check", source, "--json", place("link.json")},
        {"check", plain, "--lab", "indexing", "--html", plain},
        {"check", place("absent.cu"), "--gradescope", source},
        {"check", source, "--junit", place("run/./run.json")},
        {"run", source, "--size", "3x5", "--html", source},
        {"bench", "--svg", source},
        {"check", source, "--json", write("course/.gridmark-secret", "canary")},
        {"check", source, "--json", write("state/gridmark/secret", "canary")},
        {"gradescope", "--rubric", rubric_, "--out", rubric_},
        {"export", place("run"), "--format", "csv", "--out", place("run/adjustments.csv")}}) {
    const Ran ran = gridmark(command);
    EXPECT_EQ(ran.code, 2);
    EXPECT_THAT(ran.output, HasSubstr("would overwrite")) << command.back();
  }
  for (const std::string& file : {source, other, plain}) EXPECT_EQ(read_file(file), right());
  EXPECT_EQ(read_file(place("run/run.json")), records);
  EXPECT_EQ(gridmark({"export", place("run"), "--format", "csv", "--out", place("run/upload.csv")}).code, 0);
}

}  // namespace
}  // namespace gridmark::testing
