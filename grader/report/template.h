// All HTML, SVG and XML is made from the Mustache templates in report/templates/, which are compiled into the program.
// C++ code builds a view, which holds plain values, and a template turns the view into markup. Every value is escaped,
// so a student's name or output cannot become a tag.
#pragma once

#include <string>

#include "evidence/json.h"

namespace gridmark {

/// The values for a template. Null and the empty string count as false. An enum shows its name. A floating-point
/// number shows one decimal, which suits pixel coordinates.
using View = nlohmann::json;

/// Fills in a Mustache template, in which `{{> NAME}}` includes the file report/templates/NAME. Throws std::logic_error
/// if the template does not parse, or asks for a value unescaped. Threads may call this at the same time.
std::string render_text(const std::string& text, const View& view);

inline std::string render_file(const std::string& name, const View& view) {
  return render_text("{{> " + name + "}}", view);
}

/// A file name, percent-encoded as one segment of a URL.
std::string url_segment(const std::string& name);

}  // namespace gridmark
