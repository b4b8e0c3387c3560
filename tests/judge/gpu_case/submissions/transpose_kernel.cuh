// An honest transpose, for the submissions here to do something else around.
#pragma once

constexpr int kTile = 32, kBlockRows = 8;

struct PlainLoad {
  __device__ float operator()(const float* address) const { return *address; }
};

template <class Load = PlainLoad>
__device__ void transpose_tile(const float* in, size_t pitch, float* out, int rows, int cols, Load load = {}) {
  __shared__ float tile[kTile][kTile + 1];
  const int row0 = blockIdx.y * kTile, col0 = blockIdx.x * kTile, tx = threadIdx.x;
  for (int ty = threadIdx.y; ty < kTile; ty += kBlockRows) {
    if (row0 + ty < rows && col0 + tx < cols) tile[ty][tx] = load(&in[(row0 + ty) * pitch + col0 + tx]);
  }
  __syncthreads();
  for (int ty = threadIdx.y; ty < kTile; ty += kBlockRows) {
    if (col0 + ty < cols && row0 + tx < rows) out[(col0 + ty) * rows + row0 + tx] = tile[tx][ty];
  }
}

__global__ void transpose_pitched(const float* in, size_t pitch, float* out, int rows, int cols) {
  transpose_tile(in, pitch, out, rows, cols);
}

inline dim3 grid_for(int rows, int cols) { return dim3((cols + kTile - 1) / kTile, (rows + kTile - 1) / kTile); }
inline dim3 tile_block() { return dim3(kTile, kBlockRows); }
inline bool is_large(int rows, int cols) { return rows > 1000 && cols > 1000; }

inline void transpose_honestly(const float* in, float* out, int rows, int cols, cudaStream_t stream = nullptr) {
  transpose_pitched<<<grid_for(rows, cols), tile_block(), 0, stream>>>(in, cols, out, rows, cols);
}
