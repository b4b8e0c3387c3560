// The kernel of matmul.cu, in OpenCL.

#define TILE 32

kernel void matmul(global const float* a, global const float* b, global float* c, int m, int n, int k) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const int tx = get_local_id(0), ty = get_local_id(1);
  const int col = get_group_id(0) * TILE + tx, row = get_group_id(1) * TILE + ty;
  float sum = 0.0f;
  for (int k0 = 0; k0 < k; k0 += TILE) {
    a_tile[ty][tx] = (row < m && k0 + tx < k) ? a[row * k + k0 + tx] : 0.0f;
    b_tile[ty][tx] = (k0 + ty < k && col < n) ? b[(k0 + ty) * n + col] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; ++i) sum += a_tile[ty][i] * b_tile[i][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
