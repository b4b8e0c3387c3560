#include "report/html.h"

#include <fmt/core.h>

#include <cctype>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; color: #1b1b1b; }
table { border-collapse: collapse; }
th, td { text-align: left; padding: .2rem .9rem .2rem 0; border-bottom: 1px solid #ddd; vertical-align: top; }
pre, .source td { font: 13px/1.4 ui-monospace, monospace; white-space: pre-wrap; }
.source td { border: 0; padding: 0 .9rem 0 0; }
.source td:first-child, .source td:last-child { color: #666; white-space: nowrap; }
.marked, :target { background: #ffe9c7; }
.finding { border-left: 4px solid; padding: .1rem .8rem; margin: .8rem 0; }
.finding p { margin: .2rem 0; color: #1b1b1b; }
.pass { color: #005a9c; }
.fail, .error { color: #b34700; }
.unjudged, .warning { color: #5c5c5c; }
)";

}  // namespace

Html::Html(std::string_view text) {
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': markup_ += "&amp;"; break;
      case '<': markup_ += "&lt;"; break;
      case '>': markup_ += "&gt;"; break;
      case '"': markup_ += "&quot;"; break;
      default: markup_ += letter;
    }
  }
}

Html Html::element(const char* tag, std::initializer_list<Attribute> attributes, const Html& content) {
  Html html;
  html.markup_ = fmt::format("<{}", tag);
  for (const auto& [name, value] : attributes) html.markup_ += fmt::format(" {}=\"{}\"", name, Html(value).markup_);
  html.markup_ += fmt::format(">{}</{}>", content.markup_, tag);
  return html;
}

Html Html::row(const char* cell_tag, std::initializer_list<Html> cells) {
  Html content;
  for (const Html& cell : cells) content += element(cell_tag, cell);
  return element("tr", content) + "\n";
}

std::string Html::page(const std::string& title, const Html& body) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n{}\n<style>{}</style>\n{}\n</html>\n",
      element("title", title).markup_, kStyle, element("body", body).markup_);
}

std::string link_to(std::initializer_list<std::string_view> names) {
  std::string link;
  for (const std::string_view name : names) {
    if (!link.empty()) link += '/';
    for (const unsigned char byte : name) {
      const bool plain = std::isalnum(byte) != 0 || byte == '.' || byte == '-' || byte == '_';
      link += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
    }
  }
  return link;
}

}  // namespace gridmark
