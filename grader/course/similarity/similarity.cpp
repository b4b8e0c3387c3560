#include "course/similarity/similarity.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <functional>
#include <unordered_map>

#include "course/enrolment/counted_attempt.h"

namespace gridmark {
namespace {

constexpr std::size_t kSequenceTokens = 12;
/// Two sources that share fewer sequences than this may well have been written independently.
constexpr std::size_t kFewestSequences = 40;
/// A sequence is rare if no more than this many students have it.
constexpr std::size_t kRareAmong = 5;
/// The limit for each student. Without it, a textbook method would pair half of the class with the other half.
constexpr std::size_t kMostPairs = 5;

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80; }

/// Words that a student cannot rename.
bool is_fixed(std::string_view word) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"if",     "else",   "for",       "while",    "do",       "return",  "break",  "continue", "switch", "int",
       "float",  "double", "void",      "bool",     "unsigned", "long",    "size_t", "auto",     "struct", "template",
       "sizeof", "dim3",   "threadIdx", "blockIdx", "blockDim", "gridDim", "define", "pragma"});
  return word.starts_with("__") || word.starts_with("cuda") || std::ranges::count(kWords, word) > 0;
}

/// Consumes one token, comment or space. Returns the token, "name" for one that can be renamed, or "" to ignore it.
std::string_view next_token(std::string_view& text) {
  const auto take = [&](std::size_t count) {
    const std::string_view taken = text.substr(0, count);
    text.remove_prefix(taken.size());
    return taken;
  };
  if (text.starts_with("//") || text.starts_with("#include")) return take(text.find('\n')).substr(0, 0);
  if (text.starts_with("/*")) return take(std::min(text.find("*/", 2), text.size()) + 2).substr(0, 0);
  if (text[0] == '"') return take(std::min(text.find_first_of("\"\n", 1), text.size()) + 1).substr(0, 1);
  const std::size_t letters = std::ranges::find_if_not(text, is_word_letter) - text.begin();
  const std::string_view token = take(std::max<std::size_t>(letters, 1));
  if (letters == 0)
    return std::isspace(static_cast<unsigned char>(token[0])) != 0 || token == "{" || token == "}" ? "" : token;
  return token == "const" ? "" : is_fixed(token) ? token : "name";
}

bool comes_first(const SimilarPair& a, const SimilarPair& b) {
  return std::pair(a.rare_sequences, a.percent) > std::pair(b.rare_sequences, b.percent);
}

void add_fingerprints(const RunFolder& run, const std::string& lab, const std::string& prefix,
                      std::vector<NamedFingerprint>& fingerprints) {
  for (const SubmissionKey& submission : submissions_to_grade(run, {lab})) {
    const Source source = run.source(submission).value_or(Source());
    std::string text = source.text;
    for (const auto& [path, header] : source.headers) text += "\n" + header;
    const std::string author = prefix + submission.account;
    fingerprints.push_back(
        {submission.earlier_source.empty() ? author : author + " (" + submission.earlier_source + ")",
         fingerprint_of(text), author});
  }
}

}  // namespace

Fingerprint fingerprint_of(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    if (const std::string_view token = next_token(source); !token.empty()) tokens.push_back(token);
  }
  Fingerprint hashes;
  for (std::size_t start = 0; start + kSequenceTokens <= tokens.size(); ++start) {
    std::string sequence;
    for (std::size_t i = 0; i < kSequenceTokens; ++i) (sequence += tokens[start + i]) += ' ';
    hashes.push_back(std::hash<std::string>()(sequence));
  }
  std::ranges::sort(hashes);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  return hashes;
}

std::vector<SimilarPair> similar_pairs(std::vector<NamedFingerprint> students, std::vector<NamedFingerprint> outside,
                                       const Fingerprint& stub, int least_percent) {
  const std::size_t class_size = students.size();
  std::vector<NamedFingerprint> all = std::move(students);
  std::ranges::move(outside, std::back_inserter(all));
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> holders;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::erase_if(all[i].fingerprint,
                  [&](std::uint64_t sequence) { return std::ranges::binary_search(stub, sequence); });
    for (const std::uint64_t sequence : all[i].fingerprint) holders[sequence].push_back(i);
  }

  std::vector<SimilarPair> pairs;
  for (std::size_t i = 0; i < class_size; ++i) {
    std::vector<std::size_t> shared(all.size()), rare(all.size());
    for (const std::uint64_t sequence : all[i].fingerprint) {
      const std::vector<std::size_t>& others = holders[sequence];
      const bool is_rare = others.size() <= kRareAmong || others[kRareAmong] >= class_size;
      for (const std::size_t other : others) {
        ++shared[other];
        rare[other] += is_rare ? 1 : 0;
      }
    }
    std::vector<SimilarPair> theirs;
    for (std::size_t j = i + 1; j < all.size(); ++j) {
      if (shared[j] < kFewestSequences || (!all[i].author.empty() && all[i].author == all[j].author)) continue;
      const auto percent =
          static_cast<int>(100 * shared[j] / std::min(all[i].fingerprint.size(), all[j].fingerprint.size()));
      if (percent >= least_percent) theirs.push_back({all[i].name, all[j].name, percent, rare[j]});
    }
    std::ranges::stable_sort(theirs, comes_first);
    theirs.resize(std::min(theirs.size(), kMostPairs));
    std::ranges::move(theirs, std::back_inserter(pairs));
  }
  std::ranges::stable_sort(pairs, comes_first);
  return pairs;
}

std::vector<SimilarPair> similar_submissions(const RunFolder& run, const Installation& installation,
                                             const std::string& lab, const std::vector<std::string>& earlier_folders,
                                             int least_percent) {
  std::vector<NamedFingerprint> students, outside;
  add_fingerprints(run, lab, "", students);
  for (const std::string& earlier : earlier_folders)
    add_fingerprints(RunFolder(earlier, RunAccess::share), lab, earlier + ": ", outside);
  Fingerprint stub;
  for (const Solution which : {Solution::stub, Solution::baseline, Solution::reference, Solution::tuned}) {
    const std::optional<fs::path> file = installation.solution_file(lab, which);
    if (!file) continue;
    if (which == Solution::stub) {
      stub = fingerprint_of(read_file(*file));
    } else {
      outside.push_back({"the shipped " + file->filename().string(), fingerprint_of(read_file(*file))});
    }
  }
  return similar_pairs(std::move(students), std::move(outside), stub, least_percent);
}

}  // namespace gridmark
