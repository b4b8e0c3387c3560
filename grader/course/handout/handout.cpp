#include "course/handout/handout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "course/handout/lab_index.h"
#include "cuda/compile/entry_point.h"
#include "evidence/json.h"
#include "lab/case_values.h"
#include "report/lab_text.h"
#include "support/errors.h"
#include "support/text.h"

namespace gridmark {
namespace {

using nlohmann::json;

constexpr std::size_t kNowhere = std::string::npos;

/// The end of the code span or block that the backticks at `start` open, or of those backticks if none closes it.
std::size_t end_of_code(const std::string& text, std::size_t start) {
  const std::size_t inside = std::min(text.find_first_not_of('`', start), text.size());
  const std::size_t closing = text.find(std::string(inside - start, '`'), inside);
  return closing == kNowhere ? inside : closing + inside - start;
}

/// Turns each Markdown link to a relative path into plain words, unless `keep` accepts that path. Code is left alone.
std::string with_links_kept(std::string text, const std::function<bool(const std::string& path)>& keep) {
  std::size_t opening = kNowhere;
  for (std::size_t at = 0; (at = text.find_first_of("`[]", at)) != kNowhere;) {
    if (text[at] == '`') {
      at = end_of_code(text, at);
      continue;
    }
    if (text[at] == '[') {
      opening = at++;
      continue;
    }
    const std::size_t start = std::exchange(opening, kNowhere), end = text.find_first_of(")\n", at);
    if (start != kNowhere && end != kNowhere && text[at + 1] == '(' && text[end] == ')') {
      const std::string path = text.substr(at + 2, text.find_first_of("# )", at + 2) - at - 2);
      if (!path.empty() && !contains(path, ":") && !keep(path)) {
        const std::size_t marks = start > 0 && text[start - 1] == '!' ? 2 : 1;
        text.erase(at, end + 1 - at).erase(start + 1 - marks, marks);
        at -= marks;
        continue;
      }
    }
    ++at;
  }
  return text;
}

json text_cell(const std::string& markdown) {
  return {{"cell_type", "markdown"}, {"metadata", json::object()}, {"source", markdown}};
}

json code_cell(const std::string& code) {
  return {{"cell_type", "code"},
          {"metadata", json::object()},
          {"source", code},
          {"execution_count", nullptr},
          {"outputs", json::array()}};
}

fs::path text_of(const Lab& lab) { return fs::path("labs") / lab.id / "README.md"; }

/// The smallest size that is past one tile along every axis, or else that of a case which students see.
std::string example_size(const Lab& lab, const Rubric& rubric) {
  const Case& known = *std::ranges::min_element(rubric.cases, {}, [](const Case& c) { return c.hidden || c.large; });
  const Function& function = function_of(lab, known);
  Values values = known.values;
  for (std::size_t axis = 0; axis < function.size.size(); ++axis)
    values[function.size[axis]] = std::max<double>(axis == 0 ? 33 : 17, function.smallest_extent);
  if (mistake_in(function, values, known.start)) values = known.values;
  return (lab.functions.size() > 1 ? function.name + ":" : "") + function.size_name(values);
}

class Handout {
 public:
  Handout(const Installation& installation, const Course& course) : installation_(installation), course_(course) {}

  Package make(const std::vector<AssignedLab>& labs, const EarlierHandout& earlier) && {
    package_ = student_kit(installation_, labs);
    for (const AssignedLab& assigned : labs) add_lab(assigned);
    keep_labs(earlier);
    add_introduction();
    // The kit's copy gives `gridmark labs` its order.
    if (package_.contains("labs/README.md"))
      package_[course_in_handout().parent_path() / "labs/README.md"] = package_["labs/README.md"];
    if (!course_.file.empty()) package_[course_in_handout()] = {student_course(course_, lab_ids())};
    package_["README.md"] = {readme()};
    package_[".devcontainer/devcontainer.json"] = {fixed_file("devcontainer.json")};
    add_editor_settings();
    drop_dead_links("labs/README.md");
    for (const AssignedLab& assigned : labs) drop_dead_links(text_of(assigned.lab));
    package_["labs.ipynb"] = {notebook()};
    return std::move(package_);
  }

 private:
  std::string fixed_file(const char* name) const { return gridmark::fixed_file(installation_, name); }

  void add_editor_settings() {
    package_[".vscode/tasks.json"] = {.content = fixed_file("tasks.json"), .is_default = true};
    package_[".clangd"] = {.content = fixed_file("clangd"), .is_default = true};
    package_["kit/editor/cuda_for_clangd.h"] = {fixed_file("cuda_for_clangd.h")};
    for (const fs::path header : {"texture_fetch_functions.h", "curand_mtgp32_kernel.h"})
      package_["kit/editor" / header] = {
          "// clang includes this header of CUDA's. This stands in where a toolkit lacks it.\n"};
  }

  std::vector<std::string> lab_ids() const {
    std::vector<std::string> ids;
    ids.reserve(labs_.size());
    for (const IndexedLab& entry : labs_) ids.push_back(entry.lab.id);
    return ids;
  }

  void keep_labs(const EarlierHandout& earlier) {
    const std::vector<std::string> remade = lab_ids();
    package_.merge(earlier.files_without(remade));
    for (const std::string& id : earlier.labs()) {
      if (std::ranges::count(remade, id) > 0) continue;
      const Lab lab = earlier.kit().lab(id);
      const std::optional<fs::path> stub = earlier.kit().solution_file(id, Solution::stub);
      if (!stub) throw SetupError(fmt::format("the earlier handout has lost the stub of {0}; add `--lab {0}`", id));
      // A stub that was deleted comes back, since the index names it.
      Package stub_files;
      pack_source(stub_files, lab.file_name(), *stub);
      package_.merge(stub_files);
      labs_.push_back({lab, *stub, package_.contains(text_of(lab)), earlier.has_solutions(id),
                       example_size(lab, load_rubric(earlier.kit().rubric_file(id), lab))});
    }
  }

  /// Also puts the labs in order: that of course.yaml, or else that in which the introduction links to them.
  void add_introduction() {
    const std::string own = introduction_in(installation_.course);
    const std::string text = own.empty() ? introduction_in(installation_.data()) : own;
    const std::vector<std::string> listed = course_.lab_ids();
    std::ranges::sort(labs_, {}, [&](const IndexedLab& entry) {
      const std::string& id = entry.lab.id;
      return std::tuple(std::ranges::find(listed, id) - listed.begin(), place_in_introduction(text, id), id);
    });
    std::vector<std::string> absent = installation_.lab_ids();
    for (const IndexedLab& entry : labs_) std::erase(absent, entry.lab.id);
    if (!text.empty())
      package_["labs/README.md"] = {own.empty() ? with_own_index(text, labs_) : without_rows_of(text, absent, labs_)};
  }

  void add_lab(const AssignedLab& assigned) {
    const Lab& lab = assigned.lab;
    const std::optional<fs::path> stub = installation_.solution_file(lab.id, Solution::stub);
    if (!stub) {
      throw SetupError(fmt::format("{} has no stub to hand out; write {}", lab.id,
                                   (installation_.home_of(lab.id) / "student_template" / lab.file_name()).string()));
    }
    pack_source(package_, lab.file_name(), *stub);
    if (assigned.with_solutions) pack_solutions(package_, fs::path("solutions") / lab.id, installation_, lab);
    labs_.push_back({lab, *stub, fs::exists(lab.folder / "README.md"), assigned.with_solutions,
                     example_size(lab, assigned.rubric)});
    if (!labs_.back().has_text) return;
    Rubric shown = assigned.rubric;
    shown.late.reset();
    package_[text_of(lab)] = {with_rubric(read_file(lab.folder / "README.md"), lab, shown)};
    add_linked_files(lab);
  }

  /// Packs the pictures and the driver that the lab's text links to, if they are in the lab's own folder.
  void add_linked_files(const Lab& lab) {
    with_links_kept(package_[text_of(lab)].content, [&](const fs::path& link) {
      const fs::path path = link.lexically_normal();
      const std::string type = lower_case(path.extension());
      const bool is_picture = type == ".png" || type == ".svg" || type == ".jpg" || type == ".jpeg" || type == ".gif";
      if ((is_picture || path == kDriverFile) && path.is_relative() && *path.begin() != ".." &&
          fs::is_regular_file(lab.folder / path))
        pack(package_, text_of(lab).parent_path() / path, lab.folder / path);
      return true;
    });
  }

  /// Removes a text's links to labs and manuals that this handout does not have.
  void drop_dead_links(const fs::path& text) {
    if (!package_.contains(text)) return;
    package_[text].content = with_links_kept(package_[text].content, [&](const std::string& link) {
      const fs::path target = (text.parent_path() / link).lexically_normal();
      return package_.contains(target) || package_.contains(target / "README.md");
    });
  }

  std::string readme() const {
    std::string rows = file_table(labs_, course_) + term_rules(labs_, course_);
    if (package_.contains("labs/README.md")) rows += "\nRead [the introduction](labs/README.md) first.\n";
    std::vector<std::string> solved;
    for (const IndexedLab& entry : labs_) {
      if (entry.has_solutions) solved.push_back(entry.lab.id);
    }
    if (!solved.empty()) {
      rows +=
          fmt::format("\nFor {}, the staff's solutions are in `solutions/`, and `check` runs the hidden cases too.\n",
                      fmt::join(solved, ", "));
    }
    const Lab& first = labs_.front().lab;
    const std::string text =
        replaced(replaced(fixed_file("README.md"), "@FILE@", first.file_name()), "@SIZE@", labs_.front().example_size);
    return replaced(text, "@LABS@\n", rows);
  }

  std::string notebook() const {
    json cells;
    cells.push_back(text_cell(fixed_file("notebook.md")));
    cells.push_back(code_cell(fixed_file("install.py")));
    for (const IndexedLab& entry : labs_) {
      const Lab& lab = entry.lab;
      const auto text = package_.find(text_of(lab));
      cells.push_back(text_cell(text == package_.end() ? "# " + lab.title
                                                       : with_links_kept(without_byte_order_mark(text->second.content),
                                                                         [](const auto&) { return false; })));
      Package stub;
      pack_source(stub, lab.file_name(), entry.stub);
      for (const auto& [path, file] : stub) {
        if (path.has_parent_path())
          cells.push_back(code_cell(fmt::format("!mkdir -p {}", path.parent_path().string())));
        cells.push_back(
            code_cell(fmt::format("%%writefile {}\n{}", path.string(), without_byte_order_mark(file.content))));
      }
      cells.push_back(code_cell("!gridmark check " + lab.file_name()));
    }
    const json kernel{{"name", "python3"}, {"display_name", "Python 3"}, {"language", "python"}};
    // The accelerator asks Colab for a machine with a GPU. Colab and Jupyter both open format 4.4.
    const json metadata{{"kernelspec", kernel}, {"accelerator", "GPU"}};
    return json_text(json{{"nbformat", 4}, {"nbformat_minor", 4}, {"metadata", metadata}, {"cells", cells}}, 1);
  }

  const Installation& installation_;
  const Course& course_;
  std::vector<IndexedLab> labs_;
  Package package_;
};

}  // namespace

Package handout(const Installation& installation, const Course& course, const std::vector<AssignedLab>& labs,
                const EarlierHandout& earlier) {
  return Handout(installation, course).make(labs, earlier);
}

}  // namespace gridmark
