#include "cuda/ptx/module.h"

#include <algorithm>

#include "cuda/ptx/parser.h"

namespace gridmark::ptx {
namespace {

constexpr std::uint64_t kLargestParameter = 1 << 20;
constexpr std::uint32_t kMostParameters = 2048;

/// The `.file` numbers of `source_name`. They come last in the text but are needed first, hence this separate pass.
std::set<std::uint64_t> file_numbers(std::string_view text, std::string_view source_name) {
  std::set<std::uint64_t> numbers;
  for (std::size_t at = text.find("\t.file"); at != std::string_view::npos; at = text.find("\t.file", at + 1)) {
    Lexer in(text.substr(at));
    if (!in.accept(".file") || !in.at_number()) continue;
    const std::uint64_t number = in.take_integer();
    const std::string_view path = in.take();
    if (path.substr(path.find_last_of("/\"", path.size() - 2) + 1) == std::string(source_name) + '"') {
      numbers.insert(number);
    }
  }
  return numbers;
}

std::uint32_t parse_parameters(Lexer& in, Function& function) {
  std::uint32_t count = 0;
  if (!in.accept("(") || in.accept(")")) return count;
  do {
    function.variables.push_back(parse_variable(in));
    if (function.variables.back().bytes > kLargestParameter || ++count > kMostParameters)
      in.fail("parameters too large");
  } while (in.accept(","));
  in.expect(")");
  return count;
}

/// Returns nothing for a declaration without a body.
std::optional<Function> parse_function(Lexer& in, const std::set<std::uint64_t>& user_files) {
  Function function{.is_kernel = in.take() == ".entry"};
  function.result_count = parse_parameters(in, function);
  function.name = in.take_word();
  function.parameter_count = parse_parameters(in, function);
  while (in.peek() != "{") {
    if (in.accept(";")) return std::nullopt;
    if (in.accept(".maxntid") || in.accept(".reqntid")) {
      function.max_threads = in.take_integer();
      while (in.accept(",")) function.max_threads *= in.take_integer();
    } else if (in.take() == ".pragma") {
      in.skip_past(";");
    }
  }
  parse_body(in, function, user_files);
  return function;
}

Section parse_section(Lexer& in) {
  Section section;
  in.expect("{");
  while (!in.accept("}")) {
    const auto type = parse_enum<Type>(in.take_word().substr(1));
    if (in.accept(":")) continue;
    if (!type || bytes_of(*type) > 8) in.fail("expected data");
    do {
      std::uint64_t value = 0;
      if (!in.at_number() && in.peek() != "-") {
        section.symbols[section.bytes.size()] = in.take_word();
        if (in.accept("+")) value = in.take_integer();
        if (in.accept("-")) in.take_word();
      } else {
        value = in.take_integer();
      }
      for (unsigned i = 0; i < bytes_of(*type); ++i) section.bytes.push_back(value >> (8 * i));
    } while (in.accept(","));
  }
  return section;
}

}  // namespace

const Function* Module::function(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

Module parse(std::string_view text, std::string_view source_name) {
  const std::set<std::uint64_t> user_files = file_numbers(text, source_name);
  Module module;
  Lexer in(text);
  while (!in.peek().empty()) {
    if (in.accept(".version") || in.accept(".target") || in.accept(".address_size")) {
      do in.take();
      while (in.accept(","));
    } else if (in.accept(".file")) {
      std::string& path = module.files[in.take_integer()];
      path = in.take();
      std::erase(path, '"');
      while (in.accept(",")) in.take();
    } else if (in.accept(".section")) {
      const std::string name(in.take_word());
      module.sections[name] = parse_section(in);
    } else if (in.accept(".pragma") || in.accept(".alias")) {
      in.skip_past(";");
    } else if (in.peek() == ".entry" || in.peek() == ".func") {
      if (auto function = parse_function(in, user_files)) module.functions.push_back(std::move(*function));
    } else if (!in.accept(".visible") && !in.accept(".extern") && !in.accept(".weak") && !in.accept(".common")) {
      module.variables.push_back(parse_variable(in));
      in.expect(";");
    }
  }
  return module;
}

std::vector<std::uint32_t> parameter_offsets(const Function& kernel) {
  std::vector<std::uint32_t> offsets;
  std::uint32_t end = 0;
  for (std::uint32_t i = 0; i < kernel.parameter_count; ++i) {
    const Variable& parameter = kernel.variables[i];
    offsets.push_back((end + parameter.alignment - 1) / parameter.alignment * parameter.alignment);
    end = offsets.back() + parameter.bytes;
  }
  offsets.push_back(end);
  return offsets;
}

}  // namespace gridmark::ptx
