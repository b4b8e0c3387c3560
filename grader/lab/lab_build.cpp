#include "lab/lab_build.h"

#include <set>

#include "cuda/compile/cache_entry.h"
#include "lab/type_names.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {

EntryPoint entry_point(const Lab& lab) {
  EntryPoint entry{.declarations = std::string(type_declarations())};
  for (const Function& function : lab.functions) {
    EntryFunction& called = entry.functions.emplace_back(EntryFunction{function.name, function.called_signature()});
    for (const Argument& argument : function.arguments) {
      entry.has_pinned_arguments = entry.has_pinned_arguments || argument.memory == Memory::pinned;
      if (argument.memory == Memory::returned) {
        called.return_type = argument.type_name;
      } else {
        called.parameter_types.push_back(argument.type_name + (argument.is_array() ? "*" : ""));
      }
    }
    if (!function.driver) continue;
    called.name = function.driver->name;
    called.needed_name = function.name;
    called.needed_signature = function.signature();
    entry.prelude = read_file(lab.folder / kDriverFile);
  }
  return entry;
}

std::string digest_of_lab(const Lab& lab, const fs::path& interface_folder) {
  std::string all =
      digest({read_file(lab.folder / "lab.yaml"), digest_of_oracle(lab, interface_folder), entry_point(lab).prelude});
  std::set<std::string> data;
  for (const fs::path& file : lab.data_files) data.insert(digest({file.filename().native(), read_file(file)}));
  for (const std::string& file : data) all = digest({all, file});
  return all;
}

std::string digest_of_oracle(const Lab& lab, const fs::path& interface_folder) {
  const fs::path oracle = lab.folder / "oracle.cpp";
  if (!fs::exists(oracle)) throw SetupError(oracle.string() + " is missing");
  std::set<std::string> headers;
  for (const fs::path& folder : {lab.folder, lab.folder.parent_path(), interface_folder}) {
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
      if (file.path().extension() == ".h") headers.insert(digest({file.path().filename().native(), read_file(file)}));
    }
  }
  std::string all = digest_of(read_source(oracle, oracle.filename()));
  for (const std::string& header : headers) all = digest({all, header});
  return all;
}

fs::path build_oracle(const Builder& builder, const Lab& lab, const fs::path& interface_folder) {
  const Toolkit& toolkit = builder.toolkit();
  fs::path library =
      builder.cache() / digest({toolkit.identity, digest_of_oracle(lab, interface_folder)}) / "oracle.so";
  if (is_intact(library)) return library;

  const TempFolder work(builder.cache());
  const Completed run =
      run_to_end({.arguments = {toolkit.host.program, "-std=c++17", "-O2", "-ffp-contract=off", "-shared", "-fPIC",
                                "-I", interface_folder, lab.folder / "oracle.cpp", "-o", work.path() / "oracle.so"}},
                 std::chrono::minutes(2));
  if (!run.status.ok()) throw SetupError("the lab's oracle does not compile:\n" + run.output);
  store_in_cache(work.path() / "oracle.so", library);
  return library;
}

}  // namespace gridmark
