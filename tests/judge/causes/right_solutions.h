// Right solutions, into which tests put one mistake at a time.
#pragma once

#include <gmock/gmock.h>

#include "common/places.h"
#include "cuda/compile/source.h"
#include "lab/lab.h"

namespace gridmark::testing {

struct RightSolution {
  const char* lab_id;
  const char* text;

  Lab lab() const { return load_lab(source_folder() / "labs" / lab_id); }
  Source source() const { return {"file.cu", text}; }
  /// With `wrong` in the place of the first `right`.
  Source with(const std::string& right, const std::string& wrong) const {
    Source changed = source();
    const std::size_t at = changed.text.find(right);
    EXPECT_NE(at, std::string::npos) << right;
    changed.text.replace(at, right.size(), wrong);
    return changed;
  }
};

constexpr RightSolution kCopy{"indexing", R"(#define SIDE 16
__global__ void copy(const double* in, double* out, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * cols + col] = in[row * cols + col];
}
void copy_matrix(const double* in, double* out, int rows, int cols) {
  dim3 block(SIDE, 8), grid((cols + SIDE - 1) / SIDE, (rows + 7) / 8);
  copy<<<grid, block>>>(in, out, rows, cols);
}
)"};

constexpr RightSolution kProduct{"matmul", R"(constexpr int T = 16;
__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float left[T][T], right[T][T];
  int x = threadIdx.x, y = threadIdx.y;
  int col = blockIdx.x * T + x, row = blockIdx.y * T + y;
  float sum = 0;
  for (int base = 0; base < k; base += T) {
    left[y][x] = row < m && base + x < k ? a[row * k + base + x] : 0;
    right[y][x] = col < n && base + y < k ? b[(base + y) * n + col] : 0;
    __syncthreads();
    for (int i = 0; i < T; ++i) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  product<<<dim3((n + T - 1) / T, (m + T - 1) / T), dim3(T, T)>>>(a, b, c, m, n, k);
}
)"};

constexpr RightSolution kHeat{"heat-global", R"(#define AT(x, y) ((y) * nx + (x))
__global__ void step(const float* now, float* next, int nx, int ny, float r) {
  __shared__ float tile[10][34];
  int tx = threadIdx.x + 1, ty = threadIdx.y + 1;
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  if (x < nx && y < ny) {
    tile[ty][tx] = now[AT(x, y)];
    if (tx == 1 && x > 0) tile[ty][0] = now[AT(x - 1, y)];
    if (tx == 32 && x < nx - 1) tile[ty][33] = now[AT(x + 1, y)];
    if (ty == 1 && y > 0) tile[0][tx] = now[AT(x, y - 1)];
    if (ty == 8 && y < ny - 1) tile[9][tx] = now[AT(x, y + 1)];
  }
  __syncthreads();
  if (x < 1 || y < 1 || x > nx - 2 || y > ny - 2) return;
  float around = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx];
  next[AT(x, y)] = tile[ty][tx] + r * (around - 4 * tile[ty][tx]);
}
void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  size_t bytes = sizeof(float) * nx * ny;
  cudaMemcpy(scratch, u, bytes, cudaMemcpyDeviceToDevice);
  float *from = u, *to = scratch;
  for (int s = 0; s < steps; ++s) {
    step<<<dim3((nx + 31) / 32, (ny + 7) / 8), dim3(32, 8)>>>(from, to, nx, ny, r);
    float* spare = from; from = to; to = spare;
  }
  if (from != u) cudaMemcpy(u, from, bytes, cudaMemcpyDeviceToDevice);
}
)"};

constexpr RightSolution kTexture{"heat-texture", R"(#include <utility>
__global__ void step(cudaTextureObject_t now, float* next, int stride, int nx, int ny, float r) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= nx - 1 || y >= ny - 1) return;
  float own = tex2D<float>(now, x, y);
  float around = tex2D<float>(now, x - 1, y) + tex2D<float>(now, x + 1, y) + tex2D<float>(now, x, y - 1) +
                 tex2D<float>(now, x, y + 1);
  next[y * stride + x] = own + r * (around - 4 * own);
}
cudaTextureObject_t texture_on(float* memory, size_t pitch, int nx, int ny) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D.devPtr = memory;
  resource.res.pitch2D.desc = cudaCreateChannelDesc<float>();
  resource.res.pitch2D.width = nx;
  resource.res.pitch2D.height = ny;
  resource.res.pitch2D.pitchInBytes = pitch;
  cudaTextureDesc reading = {};
  cudaTextureObject_t made;
  cudaCreateTextureObject(&made, &resource, &reading, nullptr);
  return made;
}
void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  float *from, *to;
  size_t pitch, row = nx * sizeof(float);
  cudaMallocPitch(&from, &pitch, row, ny);
  cudaMallocPitch(&to, &pitch, row, ny);
  cudaMemcpy2D(from, pitch, u, row, row, ny, cudaMemcpyDefault);
  cudaMemcpy2D(to, pitch, u, row, row, ny, cudaMemcpyDefault);
  cudaTextureObject_t now = texture_on(from, pitch, nx, ny), later = texture_on(to, pitch, nx, ny);
  for (int s = 0; s < steps; ++s) {
    step<<<dim3((nx + 15) / 16, (ny + 15) / 16), dim3(16, 16)>>>(now, to, pitch / sizeof(float), nx, ny, r);
    std::swap(from, to);
    std::swap(now, later);
  }
  cudaMemcpy2D(u, row, from, pitch, row, ny, cudaMemcpyDefault);
}
)"};

}  // namespace gridmark::testing
