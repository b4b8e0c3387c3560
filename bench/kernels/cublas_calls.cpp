#include "cublas_calls.h"

#include <cublas_v2.h>

#include <stdexcept>

namespace {

constexpr float one = 1.0f;
constexpr float zero = 0.0f;

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

// Made on first use, which is a warm-up run. The default math mode keeps Sgemm off the tensor cores.
cublasHandle_t handle() {
  static const cublasHandle_t shared = [] {
    cublasHandle_t created = nullptr;
    require(cublasCreate(&created));
    return created;
  }();
  return shared;
}

}  // namespace

// cuBLAS is column-major, so it sees each matrix transposed, and c' = b' * a'.
void cublas_matmul(const void* a, const void* b, void* c, int m, int n, int k) {
  require(cublasSgemm(handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, static_cast<const float*>(b), n,
                      static_cast<const float*>(a), k, &zero, static_cast<float*>(c), n));
}

void cublas_transpose(const void* in, void* out, int rows, int cols) {
  float* result = static_cast<float*>(out);
  require(cublasSgeam(handle(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, static_cast<const float*>(in), cols, &zero,
                      result, rows, result, rows));
}
