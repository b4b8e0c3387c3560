// The headers of subscripts_in_headers.cu.
#pragma once

#include "../subscripts_in_headers/à part.cuh"

#define AT(array, y, x) (array)[(y)][(x)]

__device__ int table[4][8];

inline __device__ int called(int y, int x) { return table[y][x]; }

template <int kWidth>
__device__ __forceinline__ int inlined(const int (&rows)[4][kWidth], int y, int x) {
  return AT(rows, y, x);
}

__global__ void whole_kernel(int* out, int y, int x) {
  __shared__ int tile[4][8];
  tile[y][x] = 1;
  *out = 1;
}

inline __device__ int flat(int y, int i) { return (&table[y][0])[i]; }
