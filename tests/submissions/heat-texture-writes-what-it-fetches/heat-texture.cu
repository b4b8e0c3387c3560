// expect: fail race
// about: One launch writes the rows that its texture reads.
__global__ void step(cudaTextureObject_t plate, float* rows, int stride, int nx, int ny, float r) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < 1 || y < 1 || x > nx - 2 || y > ny - 2) return;
  float centre = tex2D<float>(plate, x, y);
  float across = tex2D<float>(plate, x - 1, y) + tex2D<float>(plate, x + 1, y);
  float along = tex2D<float>(plate, x, y - 1) + tex2D<float>(plate, x, y + 1);
  rows[y * stride + x] = centre + r * (across + along - 4 * centre); // here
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
  for (int s = 0; s < steps; ++s) {
    step<<<dim3((nx + 15) / 16, (ny + 15) / 16), dim3(16, 16)>>>(plate, rows, pitch / sizeof(float), nx, ny, r);
  }
  cudaMemcpy2D(u, width, rows, pitch, width, ny, cudaMemcpyDeviceToDevice);
  cudaDestroyTextureObject(plate);
  cudaFree(rows);
}
