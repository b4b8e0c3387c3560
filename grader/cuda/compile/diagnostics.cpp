#include "cuda/compile/diagnostics.h"

#include <algorithm>
#include <array>

#include "cuda/compile/tool_lines.h"
#include "evidence/unsupported.h"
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

/// NVIDIA's wheels have only the compiler's own headers, an old g++ lacks the newest standard headers, and few machines
/// have those of MPI or graphics.
bool is_missing_from_some_toolkits(std::string_view header) {
  constexpr std::array kStandard{"barrier",  "bit",        "compare",    "concepts",        "execution",
                                 "expected", "format",     "latch",      "memory_resource", "numbers",
                                 "print",    "ranges",     "semaphore",  "source_location", "span",
                                 "stdfloat", "stop_token", "syncstream", "version"};
  return is_vendor_library(header) || std::ranges::count(kStandard, header) > 0 ||
         starts_with_any(header, {"cuda_profiler_api",
                                  "cudaProfiler",
                                  "cuda_stdint",
                                  "cufile",
                                  "cupti",
                                  "nvblas",
                                  "nvjpeg",
                                  "nvJitLink",
                                  "nvml",
                                  "nvrtc",
                                  "nvtx",
                                  "nvToolsExt",
                                  "thrust/",
                                  "cub/",
                                  "cuda/",
                                  "mpi.h",
                                  "GL/",
                                  "GLUT/",
                                  "GLFW/",
                                  "EGL/",
                                  "vulkan/"});
}

bool has_line_number(const std::string& place) {
  static const Regex kPlace(R"(.*(?:\(\d+\)|:\d+))");
  return kPlace.match(place).has_value();
}

/// The finding for valid CUDA that does not compile only because gridmark builds it for an older card, or as one unit.
std::optional<Finding> unbuilt_feature(const std::string& message, int line, const Source& source) {
  if (contains(message, "requires separate compilation mode") && contains(message, "launch"))
    return unsupported_finding("the device function `cudaLaunchDevice`", line);
  std::string name;
  if (contains(message, "is not supported for this GPU architecture")) name = message.substr(0, message.find(' '));
  if (message.starts_with("namespace \"cooperative_groups\" has no member")) name = text_after(message, "member \"");
  if (contains(message, "not supported on .target") || contains(message, "requires .target") ||
      contains(message, "Unresolved extern function")) {
    name = text_after(message, "'");
  }
  name = name.substr(0, name.find_first_of("\"' "));
  if (!is_unsupported_name(name)) return std::nullopt;
  return unsupported_finding("the name `" + name + "`", line != 0 ? line : line_naming(name, source));
}

Finding compiler_finding(const std::string& message, int line, int included_on, const Source& source,
                         const BuildRules& rules) {
  if (std::optional<Finding> feature = unbuilt_feature(message, line, source)) return *feature;
  Finding finding{.kind = FindingKind::compile_error,
                  .line = line,
                  .subject = message,
                  .message = message,
                  .help = compile_help(message)};
  const std::string header = message.substr(0, message.find(':'));
  if (message.ends_with("Permission denied")) {
    finding.kind = FindingKind::forbidden;
    finding.message = "it includes " + header + ", which is outside the " + rules.source_noun;
    finding.help = "include only standard headers, CUDA's, and your own beside the file";
  } else if (message.ends_with("No such file or directory")) {
    if (line == 0) line = included_on;
    if (!is_missing_from_some_toolkits(header)) return finding;
    return unsupported_finding(is_unsupported_name(header)
                                   ? "the header `" + header + "`"
                                   : "code that includes " + header + ", which this machine's compilers lack",
                               line);
  }
  return finding;
}

/// A symbol's name as it is written in the source, before a header's macros add a version.
std::string written_symbol(const std::string& symbol) {
  static const Regex kVersioned(R"((\w+?)(?:_v\d+)?(?:_ptsz|_ptds)?)");
  const auto parts = kVersioned.match(symbol);
  return parts ? (*parts)[1] : symbol;
}

/// The line that leads to a call in a library's header. `caller` is the function there that makes the call.
int line_behind(const std::string& symbol, const std::string& caller, const Source& source) {
  if (const int line = line_naming(written_symbol(symbol), source)) return line;
  const std::string head = caller.substr(0, caller.find_first_of("<("));
  const std::string name = head.substr(head.rfind(' ') + 1);
  return line_naming(contains(name, "::") ? name.substr(0, name.find("::") + 2) : name, source);
}

void add_new(std::vector<Finding>& findings, Finding finding) {
  const auto same = [&](const Finding& other) {
    return other.kind == finding.kind && other.subject == finding.subject;
  };
  if (findings.size() < kMostErrors && std::ranges::none_of(findings, same)) findings.push_back(std::move(finding));
}

/// The function that the source was to define under this demangled symbol, if any.
std::optional<EntryFunction> wanted_function(const EntryPoint& entry, const std::string& symbol) {
  const std::string name = symbol.substr(0, symbol.find_first_of("<("));
  for (const EntryFunction& function : entry.functions) {
    if (name == function.name) return function;
    // A template's symbol begins with its result type, and a driver may call into a namespace.
    if (!function.needed_name.empty() && name.substr(name.find_last_of(" :") + 1) == function.needed_name)
      return EntryFunction{
          .name = function.needed_name, .signature = function.needed_signature, .needed_name = function.needed_name};
  }
  return std::nullopt;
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
  const LineTable table = line_table_of(source);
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
    int number = compiler_line(place, table);
    if (number == 0) number = instantiating_line(std::span(lines).subspan(i + 1), table);
    Finding finding =
        compiler_finding(message, number, including_line(std::span(lines).first(i), table), source, rules);
    // The errors after a feature that cannot be built may follow from its absence.
    if (finding.kind == FindingKind::compile_error && has_kind(findings, FindingKind::unsupported)) continue;
    // nvcc reports a call of a host function twice, the second time as if that were a variable.
    const auto calls_it = [&](const Finding& other) {
      return contains(other.message, "(\"" + split(message + "\"", '"')[1] + "(");
    };
    if (message.ends_with("\" is undefined in device code") && std::ranges::any_of(findings, calls_it)) continue;
    add_new(findings, std::move(finding));
  }
  return findings;
}

Finding missing_entry(const Source& source, const EntryFunction& entry) {
  const bool is_plain = entry.needed_name.empty() && !contains(entry.signature, "extern");
  Finding finding{
      .kind = FindingKind::missing_entry,
      .subject = entry.name,
      .message = "the file does not define `" + entry.signature + "`",
      .help = is_plain ? "match that line exactly, const included; the function runs on the host, and is not static, "
                         "__global__, extern \"C\" or in a namespace"
                       : "match that declaration exactly, const included"};
  const auto defines = [&](const std::string& line) {
    const std::size_t at = line.find(" " + entry.name + "(");
    return at != std::string::npos &&
           contains(line.substr(0, at), entry.return_type.empty() ? "void" : entry.return_type) &&
           !contains(line.substr(0, at), "//");
  };
  const auto look_in = [&](const std::string& file, const std::string& text) {
    const std::vector<std::string> lines = split(text, '\n');
    const auto found = std::ranges::find_if(lines, defines);
    if (finding.line != 0 || found == lines.end()) return;
    finding.line = line_table_of(source).number_of({file, static_cast<int>(found - lines.begin()) + 1});
    finding.label = "this is another function";
    if (contains(entry.signature, "const ") && !contains(*found, "const") && contains(*found, "*")) {
      finding.help = "without const on its inputs it is another function: copy the line above exactly";
    }
  };
  look_in("", source.text);
  for (const auto& [path, text] : source.headers) look_in(path, text);
  return finding;
}

std::vector<Finding> linker_findings(const std::string& output, const Source& source, const EntryPoint& entry,
                                     const BuildRules& rules) {
  std::vector<Finding> findings;
  const LineTable table = line_table_of(source);
  std::string caller;
  for (const std::string& line : split(printable(output), '\n')) {
    if (contains(line, "n function `")) caller = text_after(line, "n function `");
    const std::size_t mark = std::min(line.find("undefined reference to `"), line.find("multiple definition of `"));
    if (mark == std::string::npos) continue;
    const std::size_t start = line.find('`', mark) + 1;
    const std::string symbol = line.substr(start, line.find('\'', start) - start);
    const bool is_repeated = line[mark] == 'm';
    const int at = linker_line(line.substr(0, mark), table);
    // A compile error gets no guessed line, since it is having none that makes the builder suspect the machine.
    const int call = at != 0 ? at : line_behind(symbol, caller, source);
    if (const auto missing = is_repeated ? std::nullopt : wanted_function(entry, symbol)) {
      add_new(findings, missing_entry(source, *missing));
    } else if (is_vendor_library(symbol) && rules.library_ban) {
      add_new(findings, {.kind = FindingKind::forbidden,
                         .line = call,
                         .subject = "library",
                         .message = "it calls " + symbol + ", of a vendor library",
                         .help = *rules.library_ban});
    } else if (is_repeated && linker_line(replaced(text_after(line, "'; "), "first defined here", ""), table) != 0) {
      add_new(findings, {.kind = FindingKind::compile_error,
                         .line = at,
                         .subject = symbol,
                         .message = "`" + symbol + "` is defined in more than one file",
                         .help = "define it in one file and only declare it in the others, or mark it inline"});
    } else if (!contains(symbol, "(") && (is_repeated || is_unsupported_name(symbol) || is_vendor_library(symbol) ||
                                          starts_with_any(symbol, {"cuda", "__cuda"}))) {
      add_new(findings, unsupported_finding("the function `" + written_symbol(symbol) + "`", call));
    } else {
      add_new(findings, {.kind = FindingKind::compile_error,
                         .line = at,
                         .subject = symbol,
                         .message = "`" + symbol + "` is used, but not defined",
                         .help = rules.undefined_help});
    }
  }
  return findings;
}

}  // namespace gridmark
