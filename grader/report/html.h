#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace gridmark {

/// Markup. Text becomes Html only by being escaped, so a student's name or output cannot become a tag.
class Html {
 public:
  Html() = default;
  Html(std::string_view text);  // NOLINT(google-explicit-constructor)
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  struct Attribute {
    const char* name;
    std::string value;
  };
  static Html element(const char* tag, std::initializer_list<Attribute> attributes, const Html& content = {});
  static Html element(const char* tag, const Html& content) { return element(tag, {}, content); }
  /// A table row with a cell for each entry.
  static Html row(const char* cell_tag, std::initializer_list<Html> cells);
  /// A whole page that needs no other file. `script` is gridmark's own, and is not escaped.
  static std::string page(const std::string& title, const Html& body, const char* script = nullptr);

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }
  const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
};

/// A relative link to a file whose path is made of these names.
std::string link_to(std::initializer_list<std::string_view> names);

}  // namespace gridmark
