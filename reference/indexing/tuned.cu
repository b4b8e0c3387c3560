// indexing, tuned: a flat copy, 16 bytes a thread.
//
// Both arrays are dense, so rows and columns do not matter: the matrix is one run of doubles. Treating it so has two
// benefits. Every warp starts on a 128-byte boundary whatever the width, so no memory sector is shared between warps.
// And a thread can move two doubles with one instruction, which doubles the bytes in flight. That is what a copy
// needs, because a load takes hundreds of cycles and memory only runs at full rate when many are waiting.

constexpr int block_size = 256;

__global__ void copy_kernel(const double* __restrict__ in, double* __restrict__ out, size_t count) {
  const size_t i = 2 * (size_t{blockIdx.x} * block_size + threadIdx.x);
  if (i + 1 < count) {
    // Allocations are aligned and i is even, so the pair is aligned to its 16 bytes.
    *reinterpret_cast<double2*>(out + i) = *reinterpret_cast<const double2*>(in + i);
  } else if (i < count) {
    out[i] = in[i];  // An odd count leaves one over.
  }
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  const size_t count = static_cast<size_t>(rows) * cols;
  const size_t per_block = 2 * block_size;
  copy_kernel<<<(count + per_block - 1) / per_block, block_size>>>(in, out, count);
}
