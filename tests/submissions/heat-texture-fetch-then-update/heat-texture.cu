// expect: pass technique
// about: The classroom method: one kernel reads through the texture, and another updates the plate.
__global__ void second_differences(cudaTextureObject_t plate, float* sums, int nx, int ny) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < 1 || y < 1 || x > nx - 2 || y > ny - 2) return;
  sums[y * nx + x] = tex2D<float>(plate, x - 1, y) + tex2D<float>(plate, x + 1, y) + tex2D<float>(plate, x, y - 1) +
                     tex2D<float>(plate, x, y + 1) - 4 * tex2D<float>(plate, x, y);
}

__global__ void update(float* rows, int stride, const float* sums, int nx, int ny, float r) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < 1 || y < 1 || x > nx - 2 || y > ny - 2) return;
  rows[y * stride + x] += r * sums[y * nx + x];
}

static cudaTextureObject_t texture_over(float* rows, size_t pitch, int nx, int ny) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {rows, cudaCreateChannelDesc<float>(), size_t(nx), size_t(ny), pitch};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  return texture;
}

void heat(float* u, float* scratch, int nx, int ny, int steps, float r) {
  float* rows;
  size_t pitch, width = sizeof(float) * nx;
  cudaMallocPitch(&rows, &pitch, width, ny);
  cudaMemcpy2D(rows, pitch, u, width, width, ny, cudaMemcpyDeviceToDevice);
  cudaTextureObject_t plate = texture_over(rows, pitch, nx, ny);
  dim3 grid((nx + 15) / 16, (ny + 15) / 16), block(16, 16);
  for (int s = 0; s < steps; ++s) {
    second_differences<<<grid, block>>>(plate, scratch, nx, ny);
    update<<<grid, block>>>(rows, pitch / sizeof(float), scratch, nx, ny, r);
  }
  cudaMemcpy2D(u, width, rows, pitch, width, ny, cudaMemcpyDeviceToDevice);
  cudaDestroyTextureObject(plate);
  cudaFree(rows);
}
