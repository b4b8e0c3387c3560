#include <gmock/gmock.h>

#include "common/places.h"
#include "judge/worker/worker_pool.h"

namespace gridmark::testing {
namespace {

/// A worker that dies the first `deaths` times that it is started, and is then the real one.
Worker mortal_worker(const fs::path& folder, int deaths) {
  return Worker({"/bin/sh", "-c", R"(echo >> "$1"; [ $(wc -l < "$1") -gt "$2" ] || kill -KILL $$; exec "$3" worker)",
                 "sh", folder / "starts", std::to_string(deaths), build_folder() / "bin/gridmark"});
}

/// A request that a live worker answers without a compiler or a GPU.
const WorkRequest kRequest{.assignment = EncodedAssignment::of({.lab_folder = "/no-such-lab"})};

TEST(Worker, IsReplacedWhenItDies) {
  const TempFolder folder;
  EXPECT_THAT(mortal_worker(folder.path(), 1).ask(kRequest).internal_error, ::testing::HasSubstr("no-such-lab"));
}

TEST(Worker, GivesUpWithTheCauseWhenItKeepsDying) {
  const TempFolder folder;
  const WorkReply reply = mortal_worker(folder.path(), 9).ask(kRequest);
  EXPECT_EQ(reply.internal_error, "a worker process died of signal 9");
  EXPECT_FALSE(reply.setup_error);
  EXPECT_EQ(read_file(folder.path() / "starts"), "\n\n");
}

TEST(Fingerprint, ChangesWithWhatARunDependsOnAndNotWithPoints) {
  const Rubric rubric;
  const Case c{.name = "3x5", .values = {3, 5}};
  EXPECT_EQ(fingerprint(rubric, c), fingerprint({.criteria = {{.points = 7}}}, c));
  EXPECT_NE(fingerprint(rubric, c), fingerprint({.seed = 2}, c));
  EXPECT_NE(fingerprint(rubric, c), fingerprint({.tolerance = {.rms = 1}}, c));
  EXPECT_NE(fingerprint(rubric, c), fingerprint(rubric, {.name = "3x5", .values = {3, 5}, .counted = true}));
}

}  // namespace
}  // namespace gridmark::testing
