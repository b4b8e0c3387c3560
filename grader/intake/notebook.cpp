#include "intake/notebook.h"

#include <nlohmann/json.hpp>

#include "intake/tree.h"
#include "support/pattern.h"

namespace gridmark {
namespace {

std::string source_of(const nlohmann::json& cell) {
  const nlohmann::json& source = cell.at("source");
  if (source.is_string()) return source;
  std::string text;
  for (const nlohmann::json& line : source) text += line.get<std::string>();
  return text;
}

void add_cell(const std::string& text, int number, std::map<std::string, std::string>& files) {
  static const Pattern kWrite(R"(%%(?:writefile|file)\s+(-a\s+|--append\s+)?["']?(.*?)["']?(\s+-a|\s+--append)?\s*)");
  static const Pattern kNamed(R"(%%cu(?:da|da_group_save)?\s(?:.*\s)?(?:-n|--name)[\s=]+["']?([^\s"']+).*\s*)");
  static const Pattern kProgram(R"(%%cu(?:da)?(?:\s.*)?\s*)");
  const std::size_t start = std::min(text.find_first_not_of(" \r\n"), text.size());
  const std::size_t end = std::min(text.find('\n', start), text.size());
  const std::string magic = text.substr(start, end - start), body = text.substr(std::min(end + 1, text.size()));
  // A path there is the notebook server's, as in /content/matmul.cu.
  const auto local = [](const fs::path& path) {
    return path.is_relative() && !path.native().starts_with("..") ? path.lexically_normal() : path.filename();
  };
  if (const auto write = kWrite.match(magic)) {
    std::string& file = files[local((*write)[2])];
    if (((*write)[1] + (*write)[3]).empty()) file.clear();
    file += file.empty() || file.ends_with('\n') ? body : "\n" + body;
  } else if (const auto named = kNamed.match(magic)) {
    files[local((*named)[1])] = body;
  } else if (kProgram.match(magic)) {
    files["cell-" + std::to_string(number) + ".cu"] = body;
  }
}

}  // namespace

std::map<std::string, std::string> notebook_files(const std::string& notebook) {
  std::map<std::string, std::string> files;
  try {
    const auto parsed = nlohmann::json::parse(notebook);
    int number = 0;
    for (const nlohmann::json& cell : parsed.at("cells")) {
      ++number;
      if (cell.at("cell_type") == "code") add_cell(source_of(cell), number, files);
    }
  } catch (const nlohmann::json::exception&) {
    throw Unreadable("is not a Jupyter notebook, or is cut short");
  }
  return files;
}

}  // namespace gridmark
