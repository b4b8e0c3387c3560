#include "cli/completion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace gridmark {
namespace {

/// A lab is named by its folder, and the shell must not act on such a name.
std::string plain_words(std::vector<std::string> words) {
  std::erase_if(words, [](const std::string& word) {
    return !std::ranges::all_of(
        word, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '-' || letter == '_'; });
  });
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

std::string completion_script(const std::vector<CommandWords>& commands) {
  std::vector<std::string> names{"--help", "--version"};
  std::string rules;
  for (const CommandWords& command : commands) {
    names.push_back(command.name);
    std::vector<std::string> flags;
    for (const auto& [flag, choices] : command.flags) {
      flags.push_back(flag);
      if (!choices.empty())
        rules += fmt::format("    {}:{}:*) words='{}' ;;\n", command.name, flag, plain_words(choices));
    }
    rules += fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, plain_words(flags));
    if (!command.arguments.empty())
      rules += fmt::format("    {0}:{0}:*) words='{1}' ;;\n", command.name, plain_words(command.arguments));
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
