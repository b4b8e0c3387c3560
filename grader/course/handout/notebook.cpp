#include "course/handout/notebook.h"

#include "evidence/json.h"

namespace gridmark {

std::string Notebook::json() const {
  using Json = nlohmann::json;
  Json cells = Json::array();
  for (const Cell& cell : cells_) {
    Json entry{
        {"cell_type", cell.is_code ? "code" : "markdown"}, {"metadata", Json::object()}, {"source", cell.source}};
    if (cell.is_code) {
      entry["execution_count"] = nullptr;
      entry["outputs"] = Json::array();
    }
    cells.push_back(std::move(entry));
  }
  const Json kernel{{"name", "python3"}, {"display_name", "Python 3"}, {"language", "python"}};
  // This asks Colab for a machine with a GPU.
  const Json metadata{{"kernelspec", kernel}, {"accelerator", "GPU"}};
  return json_text(Json{{"nbformat", 4}, {"nbformat_minor", 4}, {"metadata", metadata}, {"cells", cells}}, 1);
}

}  // namespace gridmark
