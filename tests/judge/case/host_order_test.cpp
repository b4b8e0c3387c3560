#include "judge/case/host_order.h"

#include <gtest/gtest.h>

#include "lab/random_values.h"

namespace gridmark {
namespace {

using Floats = std::vector<float>;

Floats random_matrix(std::size_t rows, std::size_t cols) {
  Floats values(rows * cols);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = random_float(1, i);
  return values;
}

bool reorders(const Floats& downloaded, const Floats& uploaded) {
  Recording recording;
  recording.add(Device::download_of({4096, downloaded.size() * sizeof(float)}), std::as_bytes(std::span(downloaded)));
  recording.add(Device::upload_of({4096, uploaded.size() * sizeof(float)}), std::as_bytes(std::span(uploaded)));
  return host_reorders(recording, sizeof(float));
}

TEST(HostOrder, PaddingIsNoChangeOfOrderAndTransposingIs) {
  for (const auto& [rows, cols] : {std::pair<std::size_t, std::size_t>{7, 9}, {1031, 1}, {3000, 3}, {700, 900}}) {
    const Floats matrix = random_matrix(rows, cols);
    Floats padded(rows * (cols + 5)), transposed(matrix.size());
    for (std::size_t i = 0; i < matrix.size(); ++i)
      padded[i / cols * (cols + 5) + i % cols] = transposed[i % cols * rows + i / cols] = matrix[i];
    EXPECT_FALSE(reorders(matrix, padded)) << rows;
    EXPECT_FALSE(reorders(padded, matrix)) << rows;
    EXPECT_EQ(reorders(matrix, transposed), cols > 1) << rows;
  }
}

}  // namespace
}  // namespace gridmark
