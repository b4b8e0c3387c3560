#include "cuda/compile/diagnostics.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "support/regex.h"
#include "support/text.h"

namespace gridmark {
namespace {

constexpr std::size_t kMostErrors = 10;
constexpr std::size_t kLongestMessage = 400;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool is_vendor_library(std::string_view name) {
  return starts_with_any(
      name, {"cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn", "cutensor", "nccl", "npp", "cblas_"});
}

/// NVIDIA's wheels have only the compiler's own headers, and an old g++ lacks the newest standard headers.
bool is_missing_from_some_toolkits(std::string_view header) {
  constexpr std::array kStandard{"barrier",  "bit",        "compare",    "concepts",        "execution",
                                 "expected", "format",     "latch",      "memory_resource", "numbers",
                                 "print",    "ranges",     "semaphore",  "source_location", "span",
                                 "stdfloat", "stop_token", "syncstream", "version"};
  return is_vendor_library(header) || std::ranges::count(kStandard, header) > 0 ||
         starts_with_any(header,
                         {"cuda_profiler_api", "cudaProfiler", "cuda_stdint", "cufile", "cupti", "nvblas", "nvjpeg",
                          "nvJitLink", "nvml", "nvrtc", "nvtx", "nvToolsExt", "thrust/", "cub/", "cuda/"});
}

/// The line number in `name(12)` or `name:12` if `place` names the source file, and else 0.
int line_in(const std::string& place, const Source& source) {
  const std::size_t at = place.rfind(source.name);
  const std::size_t number = at + source.name.size() + 1;
  return at == std::string::npos || number >= place.size() ? 0
                                                           : static_cast<int>(std::strtol(&place[number], nullptr, 10));
}

bool has_line_number(const std::string& place) {
  static const Regex kPlace(R"(.*(?:\(\d+\)|:\d+))");
  return kPlace.match(place).has_value();
}

Finding compiler_finding(const std::string& place, const std::string& message, const Source& source,
                         const BuildRules& rules) {
  Finding finding{.kind = FindingKind::compile_error,
                  .line = line_in(place, source),
                  .subject = message,
                  .message = message,
                  .help = compile_help(message)};
  const std::string header = message.substr(0, message.find(':'));
  if (message.ends_with("Permission denied")) {
    finding.kind = FindingKind::forbidden;
    finding.message = "it includes " + header + ", which is outside the " + rules.source_noun;
    finding.help = "include only standard headers, CUDA's, and your own beside the file";
  } else if (message.ends_with("No such file or directory") && is_missing_from_some_toolkits(header)) {
    return unsupported_finding("code that includes " + header + ", which this machine's compilers lack", finding.line);
  }
  return finding;
}

void add_new(std::vector<Finding>& findings, Finding finding) {
  const auto same = [&](const Finding& other) {
    return other.kind == finding.kind && other.subject == finding.subject;
  };
  if (findings.size() < kMostErrors && std::ranges::none_of(findings, same)) findings.push_back(std::move(finding));
}

}  // namespace

std::vector<Finding> compiler_findings(const std::string& output, const Source& source, const BuildRules& rules) {
  // Compilers on Windows accept UTF-16, so the file's author may have seen no error.
  if (starts_with_any(source.text, {"\xff\xfe", "\xfe\xff"})) {
    return {{.kind = FindingKind::compile_error,
             .message = "the file is saved as UTF-16, which nvcc cannot read on Linux",
             .help = "save it as UTF-8"}};
  }
  std::vector<Finding> findings;
  const std::vector<std::string> lines = split(printable(output), '\n');
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string& line = lines[i];
    const std::size_t mark =
        std::min({line.find(": error"), line.find(": fatal error"), line.find(": catastrophic error"),
                  line.find(": Error"), line.find("; error"), line.find("; fatal"), line.find("ptxas error")});
    const std::size_t colon = mark == std::string::npos ? mark : line.find(": ", mark + 1);
    // Indented lines quote the source.
    if (colon == std::string::npos || line.starts_with(' ')) continue;
    const std::string place = line.substr(0, mark);
    // A tool that gives only its own name, as in "gcc: fatal error", speaks of itself and not of the source.
    if (!has_line_number(place) && !line.starts_with("ptxas")) continue;
    std::string message = line.substr(colon + 2, kLongestMessage);
    const std::size_t types = i + 1 < lines.size() ? lines[i + 1].find("operand types are") : std::string::npos;
    if (types != std::string::npos) message += "; " + lines[i + 1].substr(types, kLongestMessage);
    for (const auto& [header, text] : source.headers) {
      if (place.starts_with(header.string())) message.insert(0, place + ": ");
    }
    add_new(findings, compiler_finding(place, message, source, rules));
  }
  return findings;
}

Finding missing_entry(const Source& source, const EntryPoint& entry) {
  Finding finding{.kind = FindingKind::missing_entry,
                  .subject = entry.name,
                  .message = "the file does not define `" + entry.signature + "`",
                  .help =
                      "match that line exactly, const included; the function runs on the host, and is not static, "
                      "__global__, extern \"C\" or in a namespace"};
  const std::vector<std::string> lines = split(source.text, '\n');
  const auto defines = [&](const std::string& line) {
    const std::size_t at = line.find(" " + entry.name + "(");
    return at != std::string::npos && contains(line.substr(0, at), "void") && !contains(line.substr(0, at), "//");
  };
  if (const auto found = std::ranges::find_if(lines, defines); found != lines.end()) {
    finding.line = static_cast<int>(found - lines.begin()) + 1;
    finding.label = "this is another function";
    if (contains(entry.signature, "const ") && !contains(*found, "const") && contains(*found, "*")) {
      finding.help = "without const on its inputs it is another function: copy the line above exactly";
    }
  }
  return finding;
}

std::vector<Finding> linker_findings(const std::string& output, const Source& source, const EntryPoint& entry,
                                     const BuildRules& rules) {
  std::vector<Finding> findings;
  for (const std::string& line : split(printable(output), '\n')) {
    const std::size_t mark = std::min(line.find("undefined reference to `"), line.find("multiple definition of `"));
    if (mark == std::string::npos) continue;
    const std::size_t start = line.find('`', mark) + 1;
    const std::string symbol = line.substr(start, line.find('\'', start) - start);
    const int at = line_in(line.substr(0, mark), source);
    const bool driver_call =
        symbol.size() > 2 && symbol.starts_with("cu") && std::isupper(static_cast<unsigned char>(symbol[2])) != 0;
    if (symbol.starts_with(entry.name + "(")) {
      add_new(findings, missing_entry(source, entry));
    } else if (is_vendor_library(symbol) && rules.library_ban) {
      add_new(findings, {.kind = FindingKind::forbidden,
                         .line = at,
                         .subject = "library",
                         .message = "it calls " + symbol + ", of a vendor library",
                         .help = *rules.library_ban});
    } else if (!contains(symbol, "(") &&
               (driver_call || is_vendor_library(symbol) ||
                starts_with_any(symbol, {"cuda", "__cuda", "nvtx", "omp_"}) || line[mark] == 'm')) {
      add_new(findings,
              unsupported_finding(
                  symbol == "__cudaRegisterManagedVar" ? "__managed__ variables" : "the function " + symbol, at));
    } else {
      add_new(findings, {.kind = FindingKind::compile_error,
                         .line = at,
                         .subject = symbol,
                         .message = "`" + symbol + "` is used, but not defined",
                         .help = "a " + rules.source_noun +
                                 " is compiled on its own: define everything in this file or in a header beside it"});
    }
  }
  return findings;
}

}  // namespace gridmark
