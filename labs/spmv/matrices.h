// Makes the sparse matrices of the spmv lab, for its oracle and for the program that times cuSPARSE.
//
// Only integer arithmetic is used, so a seed gives the same matrix on every machine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace matrices {

enum class Pattern {
  kEven,       ///< Rows within a quarter of the mean length, with columns near the diagonal.
  kPowerLaw,   ///< Mostly short rows, some empty and a few very long, with columns near the diagonal.
  kScattered,  ///< The lengths of kEven, with columns anywhere.
};

inline Pattern pattern_named(std::string_view name) {
  if (name == "even") return Pattern::kEven;
  if (name == "power-law") return Pattern::kPowerLaw;
  if (name == "scattered") return Pattern::kScattered;
  throw std::invalid_argument("the pattern must be even, power-law or scattered, not '" + std::string(name) + "'");
}

namespace detail {

/// "Near the diagonal" is a window of this many columns, or of twice the row's length if that is more.
constexpr std::int64_t kBand = 512;

/// A linear congruential generator, of which only the high half is used. It costs one multiplication for each entry.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_((seed ^ (seed >> 32)) * 0xd6e8feb86659fd93) {}

  /// A number from 0 to `limit` - 1, for a limit from 1 to 2^62.
  std::int64_t below(std::int64_t limit) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    const std::uint64_t fraction = state_ >> 32, whole = static_cast<std::uint64_t>(limit);
    return static_cast<std::int64_t>(fraction * (whole >> 32) + (fraction * (whole & 0xffffffff) >> 32));
  }

 private:
  std::uint64_t state_;
};

/// Shares the entries out equally. Each row of the first half then trades some with its mirror image in the second.
inline void even_lengths(int* length, std::int64_t rows, std::int64_t cols, std::int64_t nnz, Random& random) {
  for (std::int64_t row = 0; row < rows; ++row)
    length[row] = static_cast<int>((row + 1) * nnz / rows - row * nnz / rows);
  for (std::int64_t row = 0, mirror = rows - 1; row < mirror; ++row, --mirror) {
    const std::int64_t most = std::min(nnz / rows / 4, cols - std::max(length[row], length[mirror]));
    const int traded = static_cast<int>(random.below(2 * most + 1) - most);
    length[row] += traded;
    length[mirror] -= traded;
  }
}

/// About 2^31 * rank^(-3/4), for a rank from 1. It falls to 19/32 at each power of two, and is straight in between.
inline std::int64_t weight_of(std::int64_t rank) {
  std::int64_t weight = std::int64_t{1} << 31;
  int octave = 0;
  for (; rank >> (octave + 1) != 0; ++octave) weight = weight * 19 / 32;
  const std::int64_t fall = weight - weight * 19 / 32;
  return weight - (fall * (rank - (std::int64_t{1} << octave)) >> octave);
}

/// Gives each rank, longest first, its weight's share of the entries that are left, and then shuffles the rows.
inline void power_law_lengths(int* length, std::int64_t rows, std::int64_t cols, std::int64_t nnz, Random& random) {
  // The last rank's weight is cut to 1, so that the shortest rows are empty.
  const std::int64_t cut = weight_of(rows) - 1;
  std::int64_t weight_left = 0;
  for (std::int64_t rank = 1; rank <= rows; ++rank) weight_left += weight_of(rank) - cut;
  std::int64_t entries_left = nnz;
  for (std::int64_t rank = 1; rank <= rows; ++rank) {
    const std::int64_t weight = weight_of(rank) - cut;
    // Rounding at random keeps the fractions from piling up in the last ranks.
    const std::int64_t share = (entries_left * weight + random.below(weight_left)) / weight_left;
    const std::int64_t room_in_later_rows = (rows - rank) * cols;
    length[rank - 1] = static_cast<int>(std::clamp(share, entries_left - room_in_later_rows, cols));
    entries_left -= length[rank - 1];
    weight_left -= weight;
  }
  for (std::int64_t row = rows - 1; row > 0; --row) std::swap(length[row], length[random.below(row + 1)]);
}

/// Cuts a window of columns into one stretch for each entry, and picks a column in each. So they are sorted and
/// distinct.
inline void pick_columns(int* col, std::int64_t length, std::int64_t first, std::int64_t width, Random& random) {
  const std::int64_t stretch = (width << 32) / length;  // In units of 2^-32 columns.
  for (std::int64_t i = 0, from = 0; i < length; ++i) {
    const std::int64_t to = (i + 1) * stretch >> 32;
    col[i] = static_cast<int>(first + from + random.below(static_cast<std::uint32_t>(to - from)));
    from = to;
  }
}

}  // namespace detail

/// Fills `row_start` (rows + 1 elements) and `col` (nnz elements). The columns of each row are sorted and distinct.
inline void fill(int* row_start, int* col, int rows, int cols, int nnz, std::uint64_t seed, Pattern pattern) {
  if (rows < 1 || cols < 1 || nnz < 1 || nnz > std::int64_t{rows} * cols)
    throw std::invalid_argument("a sparse matrix needs rows >= 1, cols >= 1, and nnz from 1 to rows * cols");
  detail::Random random(seed);
  row_start[0] = 0;
  const auto fill_lengths = pattern == Pattern::kPowerLaw ? detail::power_law_lengths : detail::even_lengths;
  fill_lengths(row_start + 1, rows, cols, nnz, random);
  std::partial_sum(row_start, row_start + rows + 1, row_start);

  const std::int64_t band = pattern == Pattern::kScattered ? cols : detail::kBand;
  for (int row = 0; row < rows; ++row) {
    const std::int64_t length = row_start[row + 1] - row_start[row];
    if (length == 0) continue;
    const std::int64_t width = std::min<std::int64_t>(cols, std::max(band, 2 * length));
    const std::int64_t diagonal = std::int64_t{row} * cols / rows;
    const std::int64_t first = std::clamp<std::int64_t>(diagonal - width / 2, 0, cols - width);
    detail::pick_columns(col + row_start[row], length, first, width, random);
  }
}

}  // namespace matrices
