#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace gridmark {

/// A half-open range of offsets.
struct ByteRun {
  std::uint32_t begin = 0, end = 0;
};

/// A set of small offsets, with one bit for each.
class ByteSet {
 public:
  bool is_empty() const {
    return std::all_of(words_.begin(), words_.end(), [](std::uint64_t word) { return word == 0; });
  }

  /// The run is not empty, here and below.
  void add(ByteRun run) {
    const std::uint32_t last = (run.end - 1) / kWordBits;
    if (last >= words_.size()) words_.resize(last + 1);
    for (std::uint32_t i = run.begin / kWordBits; i <= last; ++i) words_[i] |= bits_of(run, i);
  }

  bool meets(ByteRun run) const {
    for (std::uint32_t i = run.begin / kWordBits; i < words_.size() && i * kWordBits < run.end; ++i) {
      if ((words_[i] & bits_of(run, i)) != 0) return true;
    }
    return false;
  }

  bool meets(const ByteSet& other) const {
    for (std::size_t i = 0; i < std::min(words_.size(), other.words_.size()); ++i) {
      if ((words_[i] & other.words_[i]) != 0) return true;
    }
    return false;
  }

  void remove(ByteRun run) {
    for (std::uint32_t i = run.begin / kWordBits; i < words_.size() && i * kWordBits < run.end; ++i)
      words_[i] &= ~bits_of(run, i);
  }

  void remove(const ByteSet& other) {
    for (std::size_t i = 0; i < std::min(words_.size(), other.words_.size()); ++i) words_[i] &= ~other.words_[i];
  }

  /// The longest runs that make up the set, in order.
  std::vector<ByteRun> runs() const {
    std::vector<ByteRun> runs;
    for (std::uint32_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t word = words_[i]; word != 0;) {
        const std::uint32_t first = __builtin_ctzll(word);
        const std::uint64_t gaps = ~(word >> first);
        const std::uint32_t begin = i * kWordBits + first;
        const ByteRun run{begin, begin + (gaps == 0 ? kWordBits : __builtin_ctzll(gaps))};
        word &= ~bits_of(run, i);
        if (runs.empty() || runs.back().end != run.begin) runs.push_back(run);
        runs.back().end = run.end;
      }
    }
    return runs;
  }

 private:
  static constexpr std::uint32_t kWordBits = 64;

  /// The run has some part in this word.
  static std::uint64_t bits_of(ByteRun run, std::uint32_t word) {
    const std::uint32_t begin = word * kWordBits, end = begin + kWordBits;
    return (~std::uint64_t{0} << (std::max(run.begin, begin) - begin)) &
           (~std::uint64_t{0} >> (end - std::min(run.end, end)));
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace gridmark
