#include "cuda/compile/line_finder.h"

#include <fmt/format.h>

#include <cstdlib>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostLookups = 64;
constexpr int kLookupSeconds = 10;

}  // namespace

int LineFinder::line_of(const CallStack& stack) {
  if (known_.size() == kMostLookups && !known_.contains(stack)) return 0;
  const auto [entry, fresh] = known_.try_emplace(stack, 0);
  if (!fresh) return entry->second;

  // The program is untrusted, so even the tool that reads it runs confined.
  std::vector<std::string> command{toolkit_.tool("addr2line"), "--inlines", "--basenames", "-e", build_.program()};
  for (const std::uint32_t address : stack) {
    if (address != 0) command.push_back(fmt::format("{:x}", address - 1));
  }
  for (const std::string& place : split(toolkit_.run(command, build_.folder, kLookupSeconds).output, '\n')) {
    if (!place.starts_with(build_.source_name + ":")) continue;
    return entry->second = static_cast<int>(std::strtol(&place[build_.source_name.size() + 1], nullptr, 10));
  }
  return 0;
}

}  // namespace gridmark
