#include "cli/completion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "course/lms/sheet.h"
#include "evidence/finding.h"

namespace gridmark {
namespace {

/// Joins the words, and drops any that the shell could interpret: a lab's id is a folder's name, and can hold anything.
std::string plain_words(std::vector<std::string> words) {
  std::erase_if(words, [](const std::string& word) {
    return !std::ranges::all_of(
        word, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '-' || letter == '_'; });
  });
  return fmt::format("{}", fmt::join(words, " "));
}

/// The values of an option or a positional argument. Where there are none, the shell offers files.
std::vector<std::string> choices_of(const CLI::Option& option, const std::vector<std::string>& lab_ids) {
  const std::string name = option.get_name();
  if (name == "LAB" || option.get_type_name() == "ID") return lab_ids;
  if (name == "KIND") return all_names<FindingKind>();
  if (name == "--format") return all_names<SheetFormat>();
  if (name == "--backend") return {"auto", "sim", "gpu"};
  return {};
}

}  // namespace

std::string completion_script(CLI::App& app, const std::vector<std::string>& lab_ids) {
  std::vector<std::string> names{"--help", "--version"};
  std::string rules;
  for (CLI::App* command : app.get_subcommands([](CLI::App* each) { return !each->get_group().empty(); })) {
    const std::string& name = names.emplace_back(command->get_name());
    std::map<std::string, std::vector<std::string>> options;
    std::vector<std::string> flags, arguments;
    for (const CLI::Option* option : command->get_options()) {
      const std::vector<std::string> choices = choices_of(*option, lab_ids);
      if (option->nonpositional()) {
        options[option->get_name()] = choices;
      } else if (!choices.empty()) {
        arguments = choices;
      }
    }
    for (const auto& [flag, choices] : options) {
      flags.push_back(flag);
      if (!choices.empty()) rules += fmt::format("    {}:{}:*) words='{}' ;;\n", name, flag, plain_words(choices));
    }
    rules += fmt::format("    {}:*:-*) words='{}' ;;\n", name, plain_words(flags));
    if (!arguments.empty()) rules += fmt::format("    {0}:{0}:*) words='{1}' ;;\n", name, plain_words(arguments));
  }
  return fmt::format(R"sh([[ ${{ZSH_VERSION-}} ]] && autoload -U +X bashcompinit && bashcompinit
_gridmark() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$word in
{}  esac
  ((COMP_CWORD == 1)) && words='{}'
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _gridmark gridmark
)sh",
                     rules, plain_words(names));
}

}  // namespace gridmark
