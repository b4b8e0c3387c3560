#include "report/template.h"

#include <gmock/gmock.h>

#include "support/parallel.h"

namespace gridmark {
namespace {

TEST(Template, KeepsTextAsTextInContentAndAttributes) {
  EXPECT_EQ(render_text("<a title=\"{{title}}\">{{words}}</a>", {{"title", "\"'><b>"}, {"words", "<<<1, 2>>> & more"}}),
            "<a title=\"&quot;&apos;&gt;&lt;b&gt;\">&lt;&lt;&lt;1, 2&gt;&gt;&gt; &amp; more</a>");
}

TEST(Template, ReplacesControlCharactersAndInvalidUtf8) {
  EXPECT_EQ(render_text("{{#lines}}{{.}}{{/lines}}", {{"lines", {std::string("a\0\x1b\xff\r\n\t\xc3\xa9", 9)}}}),
            "a???\n\t\xc3\xa9");
}

TEST(Template, DoesNotReadAValueAsATemplate) {
  EXPECT_EQ(render_text("{{name}}", {{"name", "{{other}} {{> page.css}}"}, {"other", "secret"}}),
            "{{other}} {{&gt; page.css}}");
}

TEST(Template, ShowsNumbersAndEnumsAndTakesEmptyValuesAsFalse) {
  const View view{{"zero", 0}, {"x", 1.26}, {"kind", FindingKind::race}, {"empty", ""}, {"null", nullptr}};
  EXPECT_EQ(render_text("{{zero}} {{x}} {{kind}}{{empty}}{{null}}", view), "0 1.3 race");
  EXPECT_EQ(render_text("{{#zero}}a{{/zero}}{{#empty}}b{{/empty}}{{#null}}c{{/null}}", view), "a");
}

TEST(Template, RefusesTagsThatTurnEscapingOff) {
  for (const char* text : {"{{{name}}}", "{{&name}}", "{{ & name }}", "{{=[ ]=}}[&name]"})
    EXPECT_THROW(render_text(text, {{"name", "<b>"}}), std::logic_error) << text;
}

TEST(Template, RefusesATemplateThatDoesNotParseOrIncludesAMissingFile) {
  for (const char* text : {"{{#name}}", "{{/name}}", "{{name", "{{", "{{> page.css", "{{> name}}"})
    EXPECT_THROW(render_text(text, {{"name", "<b>"}}), std::logic_error) << text;
}

TEST(Template, RendersOnSeveralThreadsAtOnce) {
  parallel_for(200, 4, [](std::size_t number) {
    EXPECT_THAT(render_file("head.html", {{"title", number}}),
                ::testing::AllOf(::testing::HasSubstr("<title>" + std::to_string(number) + "</title>"),
                                 ::testing::HasSubstr("\nbody {")));
  });
}

TEST(UrlSegment, LeavesNoSchemeFolderOrFragment) {
  EXPECT_EQ(url_segment("javascript:x #1/a.html"), "javascript%3Ax%20%231%2Fa.html");
}

}  // namespace
}  // namespace gridmark
