#include "lab/entry_point.h"

namespace gridmark {

EntryPoint entry_point(const Lab& lab) {
  EntryPoint entry{lab.function, lab.signature(), {}};
  for (const Argument& argument : lab.arguments) {
    entry.parameter_types.push_back(std::string(name_of(argument.type)) + (argument.is_array() ? "*" : ""));
  }
  return entry;
}

}  // namespace gridmark
