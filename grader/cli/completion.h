#pragma once

#include <map>
#include <string>
#include <vector>

namespace gridmark {

/// What may follow a command's name. Where there are no choices, the shell offers files.
struct CommandWords {
  std::string name;
  std::vector<std::string> arguments;
  std::map<std::string, std::vector<std::string>> flags;
};

/// For bash, and for zsh through its bashcompinit.
std::string completion_script(const std::vector<CommandWords>& commands);

}  // namespace gridmark
