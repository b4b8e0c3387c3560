#include "report/html.h"

#include <fmt/format.h>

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
.source td:first-child { color: #666; white-space: nowrap; text-align: right; }
.source td:last-child { color: #555; font: 12px/1.5 system-ui, sans-serif; }
.source b { display: block; color: #8f3900; font-family: system-ui, sans-serif; }
.marked, :target, mark { background: #ffe9c7; }
mark { text-decoration: underline wavy #b34700; }
.finding { border-left: 4px solid; padding: .1rem .8rem; margin: .8rem 0; }
.finding p, .finding table { margin: .3rem 0; color: #1b1b1b; }
.pass { color: #005a9c; }
.fail, .error { color: #b34700; }
.unjudged, .warning { color: #5c5c5c; }
svg { max-width: 100%; }
.pictures { display: flex; flex-wrap: wrap; gap: .4rem 1.5rem; margin-bottom: 1rem; }
figure { margin: 0; max-width: 100%; font-size: 13px; }
figure svg { display: block; outline: 1px solid #999; }
image { image-rendering: pixelated; }
.seams { stroke: #000; stroke-width: 1.2; }
.expected { fill: none; stroke: #a8cfe8; stroke-width: 5; stroke-linejoin: round; }
.actual { fill: none; stroke: #8f3900; stroke-width: 1.2; }
.rates { columns: 21rem; column-gap: 2rem; font-size: 13px; }
.rates div { display: grid; grid-template-columns: 1fr 6rem 4.5rem; gap: .5rem; align-items: center; }
progress { width: 100%; accent-color: #0072b2; }
.bug { margin: .3rem 0; }
#students td:nth-child(-n+4) { white-space: nowrap; }
th button { all: unset; cursor: pointer; text-decoration: underline dotted; white-space: nowrap; }
th button:focus-visible { outline: auto; }
[aria-sort=ascending] button::after { content: ' \25b2'; }
[aria-sort=descending] button::after { content: ' \25bc'; }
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

std::string Html::page(const std::string& title, const Html& body, const char* script) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n{}\n<style>{}</style>\n{}\n{}</html>\n",
      element("title", title).markup_, kStyle, element("body", body).markup_,
      script == nullptr ? "" : fmt::format("<script>{}</script>\n", script));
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
