#include "cuda/compile/line_finder.h"

#include <fmt/format.h>

#include "support/text.h"

namespace gridmark {
namespace {

constexpr int kMostLookups = 128;
constexpr int kLookupSeconds = 10;

}  // namespace

std::vector<std::vector<std::string>> source_places(const Toolkit& toolkit, const Build& build,
                                                    std::span<const std::uint32_t> addresses) {
  std::vector<std::string> command{toolkit.tool("addr2line"), "--inlines", "--addresses", "-e", build.program()};
  for (const std::uint32_t address : addresses) command.push_back(fmt::format("{:x}", address - 1));
  // The program is untrusted, so even the tool that reads it runs confined. It prints each address and then its places.
  std::vector<std::vector<std::string>> places;
  for (const std::string& row : split(toolkit.run(command, build.folder, kLookupSeconds).output, '\n')) {
    if (!contains(row, ":")) {
      if (row.starts_with("0x")) places.emplace_back();
    } else if (!places.empty()) {
      places.back().push_back(row);
    }
  }
  places.resize(addresses.size());
  return places;
}

int LineFinder::line_of(const CallStack& stack) {
  std::vector<std::uint32_t> unknown;
  for (const std::uint32_t address : stack) {
    const auto known = lines_.find(address);
    if (known == lines_.end()) {
      unknown.push_back(address);
    } else if (known->second != 0) {
      break;
    }
  }
  if (!unknown.empty()) {
    if (lookups_ == kMostLookups) return 0;
    look_up(unknown);
  }
  for (const std::uint32_t address : stack) {
    if (const int line = lines_.at(address)) return line;
  }
  return 0;
}

void LineFinder::look_up(const std::vector<std::uint32_t>& addresses) {
  ++lookups_;
  const LineTable table = build_.lines();
  const auto places = source_places(toolkit_, build_, addresses);
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    int& line = lines_[addresses[i]];
    for (const std::string& place : places[i]) {
      const std::size_t colon = place.rfind(':');
      if (line == 0) line = table.number_in(place.substr(0, colon), number_after(place.substr(colon), ":"));
    }
  }
}

}  // namespace gridmark
