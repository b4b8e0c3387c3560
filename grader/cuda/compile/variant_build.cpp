#include "cuda/compile/variant_build.h"

#include <fmt/format.h>

#include <numeric>

#include "cuda/compile/build_folder.h"
#include "cuda/compile/managed_variables.h"
#include "cuda/compile/own_code.h"
#include "cuda/compile/preprocessed.h"
#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// An error in host code shows only once those in device code are gone.
constexpr int kMostRounds = 3;

/// The code before all variants, and after each.
struct Surroundings {
  std::string includes, undefinitions;
};

/// A library's header is included first, outside any namespace, which makes the variants' own includes of it empty.
Surroundings surroundings_of(const Source& source, const std::string& prelude) {
  static const Regex kInclude(R"re(\s*#\s*include\s*[<"]([^>"]+)[>"].*\s*)re"),
      kDefinition(R"(\s*#\s*define\s+(\w+).*\s*)");
  std::string all = prelude + "\n" + without_byte_order_mark(source.text);
  for (const auto& [path, text] : source.headers) all += "\n" + without_byte_order_mark(text);
  Surroundings found;
  for (const std::string& line : split(all, '\n')) {
    if (const auto header = kInclude.match(line))
      found.includes += fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", (*header)[1]);
    if (const auto macro = kDefinition.match(line)) found.undefinitions += fmt::format("#undef {}\n", (*macro)[1]);
  }
  return found;
}

Source joined(const std::vector<Source>& variants, const std::vector<std::size_t>& chosen, const EntryPoint& entry,
              std::size_t function) {
  const Surroundings around = surroundings_of(variants[0], entry.prelude);
  Source all{"variants.cu", around.includes};
  std::string calls;
  for (const std::size_t number : chosen) {
    const Source& variant = variants[number];
    const fs::path folder = fmt::format("variant{}", number);
    // The compiler takes two headers with `#pragma once` and the same text for one.
    const std::string mark = fmt::format("\n// {}\n", number);
    all.headers[folder / variant.name] = variant.text;
    for (const auto& [path, text] : variant.headers) all.headers[folder / path] = text + mark;
    for (const fs::path& copy : included_preludes(entry, variant)) all.headers[folder / copy] = "";
    all.headers[folder / ".prelude"] = entry.prelude + mark;
    all.text += fmt::format(
        "namespace gridmark_{0} {{\n#include \"{0}/.prelude\"\n#include \"{0}/{1}\"\n{2}void gridmark_call(const void* "
        "const* gridmark_values) {{ {3} }}\n}}\n",
        folder.string(), variant.name, around.undefinitions, entry_call(entry.functions[function]));
    calls += fmt::format("  if (number == {}) return gridmark_{}::gridmark_call(values), true;\n",
                         number * entry.functions.size() + function, folder.string());
  }
  all.text += "extern \"C\" bool gridmark_enter(unsigned number, const void* const* values) {\n" + calls +
              "  return false;\n}\n";
  return all;
}

/// Whether any variant had an error, and so was dropped.
bool drop_failed(const std::string& output, std::vector<std::size_t>& chosen) {
  static const Regex kError(R"(\S*variant(\d{1,6})/.*[Ee]rror.*)");
  std::set<std::size_t> failed;
  for (const std::string& line : split(output, '\n')) {
    if (const auto parts = kError.match(line)) failed.insert(std::stoul((*parts)[1]));
  }
  return std::erase_if(chosen, [&](std::size_t number) { return failed.contains(number); }) > 0;
}

}  // namespace

std::optional<VariantBuild> build_variants(const Builder& builder, const std::vector<Source>& variants,
                                           const EntryPoint& entry, std::size_t function, int architecture,
                                           int cpu_seconds) {
  const Toolkit& toolkit = builder.toolkit();
  std::vector<std::size_t> chosen(variants.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  for (int round = 0; round < kMostRounds && !chosen.empty(); ++round) {
    const Source all = joined(variants, chosen, entry, function);
    const BuildFolder work(toolkit, builder.cache(), all, cpu_seconds);
    const bool checks_accesses = entry.has_pinned_arguments || needs_host_checks(variants[0]);
    std::vector<std::string> options = variant_options(toolkit.host, checks_accesses, architecture, ".out");
    options.push_back(all.name);
    if (const Completed compiled = work.run(toolkit.nvcc_command(options)); !compiled.status.ok()) {
      if (drop_failed(compiled.output, chosen)) continue;
      break;
    }
    const fs::path out = work.path() / ".out";
    fs::copy_file(client_for(toolkit, builder.cache()), out / "runtime");
    if (!work.run(link_command(toolkit.host, checks_accesses, {".out/host.o"}, {"main"})).status.ok()) break;
    auto folder = std::make_unique<TempFolder>(builder.cache());
    const Build build{folder->path(), all.name, architecture};
    fs::rename(out / "program", build.program());
    write_file(build.debug_ptx(), without_managed_variables(read_file(out / "variants.ptx")));
    write_file(build.resource_report(), "");
    write_file(build.code(), own_lines(out / "variants.cpp1.ii", work.path()));
    write_file(build.line_table(), work.lines().text());
    return VariantBuild{std::move(folder), build, std::move(chosen)};
  }
  return std::nullopt;
}

}  // namespace gridmark
