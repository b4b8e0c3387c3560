#include <fmt/format.h>

#include "cli/class_test.h"
#include "support/sandbox/process.h"

namespace gridmark::testing {
namespace {

constexpr const char* kBrowser = "/usr/bin/chromium";

class Pages : public ClassTest {
 protected:
  void SetUp() override {
    if (!fs::exists(kBrowser)) GTEST_SKIP() << "Chromium is not installed";
  }

  /// What a script returns once a copy of the page has loaded. The copy lies apart from all other files.
  json ask(const fs::path& page, const std::string& script) const {
    const fs::path copy =
        write("alone/page.html",
              read_file(page) + "<script>onload = async () => { const answer = await (async () => {" + script +
                  "})(); document.body.textContent = '<<' + JSON.stringify(answer) + '>>'; };</script>");
    const Completed run = run_to_end(
        {.arguments = {kBrowser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                       "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + place("browser").string(),
                       "--virtual-time-budget=20000", "--dump-dom", "file://" + copy.string()}},
        std::chrono::minutes(3));
    const std::size_t start = run.output.rfind("&lt;&lt;"), end = run.output.rfind("&gt;&gt;");
    if (start == std::string::npos) throw std::runtime_error("the page gave no answer: " + run.output.substr(0, 2000));
    return json::parse(run.output.substr(start + 8, end - start - 8));
  }
};

TEST_F(Pages, AResultDrawsItsMapsAndSeamsByItself) {
  ASSERT_EQ(gridmark({"run", submission("indexing-j-uses-block-x"), "--size", "40x50", "--backend", "sim", "--html",
                      place("page.html")})
                .code,
            1);
  const json seen = ask(place("page.html"), R"js(
    const all = selector => [...document.querySelectorAll(selector)], images = [];
    for (const element of all('image')) {
      const image = new Image();
      await new Promise(done => { image.onload = image.onerror = done; image.src = element.href.baseVal; });
      images.push([image.width, image.height]);
    }
    return {images, hatched: all('[fill="url(#hatch)"]').length, lines: all('.source tr[id]').length,
            accesses: all('.access figcaption code').map(name => name.textContent).sort(),
            deadLinks: all('a').filter(link => !document.getElementById(link.hash.slice(1))).length,
            overflows: document.documentElement.scrollWidth > innerWidth};)js");
  EXPECT_EQ(seen["images"], json::parse("[[50, 40], [50, 40], [50, 40]]"));
  EXPECT_EQ(seen["hatched"], 2);
  EXPECT_GT(seen["lines"], 10);
  EXPECT_EQ(seen["accesses"], json::array({"in", "out"}));
  EXPECT_EQ(seen["deadLinks"], 0);
  EXPECT_EQ(seen["overflows"], false);
}

TEST_F(Pages, AClassOfThreeHundredIsGroupedByBugAndSorts) {
  for (int number = 1; number <= 300; ++number)
    hand_in(fmt::format("student-{}", number), number % 10 == 0 ? half_right() : right());
  ASSERT_EQ(grade().code, 0);
  const json seen = ask(place("run/index.html"), R"(
    const all = selector => [...document.querySelectorAll(selector)];
    const top = column => { all('th button')[column].click(); return all('.grades tbody tr').map(row => row.cells[column].textContent); };
    const filter = (words, status) => {
      [all('.filter input')[0].value, all('.filter select')[0].value] = [words, status];
      all('.filter')[0].oninput();
      return all('.grades tbody tr').filter(row => row.offsetHeight > 0).length;
    };
    return {bugs: all('.bug b').map(b => b.textContent), members: all('.bug a').length, rates: all('.rates .number').map(rate => parseInt(rate.textContent)),
            lowest: top(2)[0], highest: top(2)[0], second: top(0)[1], rows: top(0).length,
            failing: filter('', 'fail'), found: filter('student-29', 'pass')};)");
  EXPECT_EQ(seen, json::parse(R"({"bugs": ["30 students, wrong-result"], "members": 30, "rates": [300, 270],
                                  "lowest": "5 / 10", "highest": "10 / 10", "second": "student-2", "rows": 300,
                                  "failing": 30, "found": 10})"));
}

}  // namespace
}  // namespace gridmark::testing
