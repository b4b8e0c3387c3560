#include "lab/oracle_build.h"

#include <set>

#include "cuda/compile/source.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

std::string digest_of_oracle(const fs::path& lab_folder, const fs::path& interface_folder) {
  const fs::path oracle = lab_folder / "oracle.cpp";
  if (!fs::exists(oracle)) throw SetupError(oracle.string() + " is missing");
  std::set<std::string> headers;
  for (const fs::path& folder : {lab_folder, lab_folder.parent_path(), interface_folder}) {
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
      if (file.path().extension() == ".h") headers.insert(digest({file.path().filename().native(), read_file(file)}));
    }
  }
  std::string all = digest_of(read_source(oracle, oracle.filename()));
  for (const std::string& header : headers) all = digest({all, header});
  return all;
}

}  // namespace gridmark
