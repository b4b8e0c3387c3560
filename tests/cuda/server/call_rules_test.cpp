#include "cuda/server/call_rules.h"

#include <gtest/gtest.h>

namespace gridmark {
namespace {

CudaError error_of(Dim3 block, int cuda_major) {
  try {
    check_launch({.grid = {1, 1, 1}, .block = block}, {.max_threads = 1024}, cuda_major);
    return CudaError::success;
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

// The hardware probes cover the rules themselves, as CUDA 13 has them.
TEST(LaunchRules, GiveABadShapeTheCodeOfTheToolkitsVersion) {
  EXPECT_EQ(error_of({32, 32, 1}, 12), CudaError::success);
  EXPECT_EQ(error_of({32, 33, 1}, 12), CudaError::invalid_configuration);
  EXPECT_EQ(error_of({32, 33, 1}, 13), CudaError::invalid_value);
}

}  // namespace
}  // namespace gridmark
