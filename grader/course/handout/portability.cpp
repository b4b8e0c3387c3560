#include "course/handout/portability.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "support/text.h"

namespace gridmark {
namespace {

/// Both run Ubuntu 22.04 on x86-64.
constexpr int kHostedGlibcMinor = 35;

}  // namespace

std::optional<std::string> hosted_obstacle(std::string_view program) {
  Elf64_Ehdr header{};
  std::memcpy(&header, program.data(), std::min(sizeof header, program.size()));
  if (header.e_machine != EM_X86_64) return "it is not for x86-64";
  // The loader's table of names has each version of the C library that the program needs.
  constexpr std::string_view kVersion("\0GLIBC_2.", 9);
  int needed = 0;
  for (std::size_t at = program.find(kVersion); at != std::string_view::npos; at = program.find(kVersion, at + 1))
    needed = std::max(needed, number_after(program.substr(at, kVersion.size() + 3), kVersion));
  if (needed <= kHostedGlibcMinor) return std::nullopt;
  return fmt::format("it needs glibc 2.{}, and Ubuntu 22.04 has 2.{}", needed, kHostedGlibcMinor);
}

}  // namespace gridmark
