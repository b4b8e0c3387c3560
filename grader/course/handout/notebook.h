#pragma once

#include <string>
#include <vector>

namespace gridmark {

/// Writes a Jupyter notebook, cell by cell.
class Notebook {
 public:
  void add_text(std::string markdown) { cells_.push_back({false, std::move(markdown)}); }
  void add_code(std::string code) { cells_.push_back({true, std::move(code)}); }

  /// In format 4.4, which Colab and Jupyter both open.
  std::string json() const;

 private:
  struct Cell {
    bool is_code;
    std::string source;
  };

  std::vector<Cell> cells_;
};

}  // namespace gridmark
