#pragma once

#include <map>
#include <string>
#include <vector>

namespace gridmark {

struct OverwrittenFile {
  int cell = 0;  ///< the number of the cell that overwrites the file
  std::string name, text;
};

/// The files that a Jupyter notebook's cells write. A `%%cuda` cell, which has no name, is "cell-N.cu".
struct NotebookFiles {
  std::map<std::string, std::string> files;  ///< by name, as they are after all cells have run in order
  std::vector<OverwrittenFile> overwritten;
};

/// Throws Unreadable.
NotebookFiles read_notebook(const std::string& text);

}  // namespace gridmark
