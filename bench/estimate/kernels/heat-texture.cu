// The stencil through a texture. KIND is 0 for pitched memory, 1 for linear memory, and 2 for an array, which is
// refilled after each step.
//
// defaults: BX=32 BY=8 KIND=0 SWAP=0
// variants: BX=16 BY=16; BX=32 BY=32; BX=8 BY=8; BX=128 BY=1; SWAP=1 BX=16 BY=16; BX=32 BY=4; KIND=1
// variants: KIND=1 BX=16 BY=16; KIND=1 BX=256 BY=1; KIND=2; KIND=2 BX=16 BY=16
__device__ float at(cudaTextureObject_t u, int x, int y, int pitch) {
  return KIND == 1 ? tex1Dfetch<float>(u, y * pitch + x) : tex2D<float>(u, x + 0.5f, y + 0.5f);
}

__global__ void step(cudaTextureObject_t u, float* next, int pitch, int nx, int ny, float r) {
  const int a = blockIdx.x * BX + threadIdx.x, b = blockIdx.y * BY + threadIdx.y, x = SWAP ? b : a, y = SWAP ? a : b;
  if (x < 1 || y < 1 || x >= nx - 1 || y >= ny - 1) return;
  const float c = at(u, x, y, pitch);
  next[y * pitch + x] = c + r * (at(u, x - 1, y, pitch) + at(u, x + 1, y, pitch) + at(u, x, y - 1, pitch) +
                                 at(u, x, y + 1, pitch) - 4 * c);
}

void heat(float* u, float*, int nx, int ny, int steps, float r) {
  const size_t row = sizeof(float) * nx;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  size_t pitch = 0;
  float* plates[2];
  cudaTextureObject_t textures[2];
  cudaArray_t array = nullptr;
  if (KIND == 2) cudaMallocArray(&array, &format, nx, ny);
  for (int i = 0; i < 2; ++i) {
    cudaMallocPitch(&plates[i], &pitch, row, ny);
    cudaMemcpy2D(plates[i], pitch, u, row, row, ny, cudaMemcpyDeviceToDevice);
    cudaResourceDesc resource = {};
    resource.resType = KIND == 0 ? cudaResourceTypePitch2D : KIND == 1 ? cudaResourceTypeLinear : cudaResourceTypeArray;
    if (KIND == 0) resource.res.pitch2D = {plates[i], format, size_t(nx), size_t(ny), pitch};
    if (KIND == 1) resource.res.linear = {plates[i], format, pitch * ny};
    if (KIND == 2) resource.res.array.array = array;
    cudaTextureDesc sampling = {};
    cudaCreateTextureObject(&textures[i], &resource, &sampling, nullptr);
  }
  const dim3 grid(((SWAP ? ny : nx) + BX - 1) / BX, ((SWAP ? nx : ny) + BY - 1) / BY);
  for (int s = 0; s < steps; ++s) {
    if (KIND == 2) cudaMemcpy2DToArray(array, 0, 0, plates[s % 2], pitch, row, ny, cudaMemcpyDeviceToDevice);
    step<<<grid, dim3(BX, BY)>>>(textures[s % 2], plates[1 - s % 2], pitch / sizeof(float), nx, ny, r);
  }
  cudaMemcpy2D(u, row, plates[steps % 2], pitch, row, ny, cudaMemcpyDeviceToDevice);
  cudaDeviceSynchronize();
  for (int i = 0; i < 2; ++i) {
    cudaDestroyTextureObject(textures[i]);
    cudaFree(plates[i]);
  }
  if (KIND == 2) cudaFreeArray(array);
}
