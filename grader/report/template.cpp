#include "report/template.h"

#include <fmt/format.h>

#include <cctype>
#include <kainjow/mustache.hpp>
#include <map>
#include <stdexcept>

#include "support/embedded_file.h"
#include "support/text.h"

namespace gridmark {
namespace {

namespace mustache = kainjow::mustache;

mustache::mustache parse_template(std::string text) {
  for (std::size_t tag = text.find("{{"); tag != std::string::npos; tag = text.find("{{", tag)) {
    const std::size_t end = text.find("}}", tag);
    const std::string inside = mustache::trim(text.substr(tag + 2, end - tag - 2));
    // `{` and `&` turn escaping off, and `=` changes the delimiters, which would hide tags from this loop.
    if (inside.find_first_of("{&=") == 0) throw std::logic_error("a template may not use the tag {{" + inside + "}}");
    if (inside.starts_with('>') && end != std::string::npos) {
      // Files are included here, since the library would parse them again at every use.
      text.replace(tag, end + 2 - tag, embedded_file("report/templates/" + mustache::trim(inside.substr(1))));
    } else {
      tag = end;
    }
  }
  mustache::mustache parsed(text);
  if (!parsed.is_valid()) throw std::logic_error("a template does not parse: " + parsed.error_message());
  return parsed;
}

mustache::data mustache_data(const View& view) {
  if (view.is_structured()) {
    mustache::data parts(view.is_array() ? mustache::data::type::list : mustache::data::type::object);
    for (auto part = view.begin(); part != view.end(); ++part) {
      if (view.is_array()) parts.push_back(mustache_data(*part));
      if (view.is_object()) parts[part.key()] = mustache_data(*part);
    }
    return parts;
  }
  if (view.is_number_float()) return fmt::format("{:.1f}", view.get<double>());
  if (view.is_number()) return std::to_string(view.get<std::int64_t>());
  if (view.is_boolean()) return view.get<bool>();
  const std::string text = view.is_null() ? "" : view.get<std::string>();
  return text.empty() ? mustache::data(false) : printable(text);
}

}  // namespace

std::string render_text(const std::string& text, const View& view) {
  // Rendering may modify a parsed template, so each thread keeps its own.
  thread_local std::map<std::string, mustache::mustache> parsed;
  if (!parsed.contains(text)) parsed.emplace(text, parse_template(text));
  return parsed.at(text).render(mustache_data(view));
}

std::string url_segment(const std::string& name) {
  std::string segment;
  for (const unsigned char byte : name) {
    const bool plain = std::isalnum(byte) != 0 || byte == '.' || byte == '-' || byte == '_';
    segment += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return segment;
}

}  // namespace gridmark
