// heat-texture, reference: the stencil reads through a 2D texture object.
//
// The rows of a 2D texture must be aligned, and those of a dense array of odd width are not. So
// the plate moves into padded ("pitched") memory for the run. A texture must not read what the
// same launch writes, so there are two such buffers, each with a texture of its own.

#include <utility>

struct Plate {
  float* data;
  size_t pitch_bytes;  // From the start of one row to the start of the next.
  cudaTextureObject_t texture;
};

static Plate create_plate(const float* u, int nx, int ny) {
  const size_t row_bytes = sizeof(float) * nx;
  Plate plate = {};
  cudaMallocPitch(&plate.data, &plate.pitch_bytes, row_bytes, ny);
  cudaMemcpy2D(plate.data, plate.pitch_bytes, u, row_bytes, row_bytes, ny, cudaMemcpyDeviceToDevice);

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D.devPtr = plate.data;
  resource.res.pitch2D.desc = cudaCreateChannelDesc<float>();
  resource.res.pitch2D.width = nx;
  resource.res.pitch2D.height = ny;
  resource.res.pitch2D.pitchInBytes = plate.pitch_bytes;

  // Return the stored values as they are, with no interpolation.
  cudaTextureDesc sampling = {};
  sampling.addressMode[0] = cudaAddressModeClamp;
  sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModePoint;
  sampling.readMode = cudaReadModeElementType;

  cudaCreateTextureObject(&plate.texture, &resource, &sampling, nullptr);
  return plate;
}

static void destroy_plate(const Plate& plate) {
  cudaDestroyTextureObject(plate.texture);
  cudaFree(plate.data);
}

__global__ void heat_step(cudaTextureObject_t current, float* next, size_t pitch_floats, int nx, int ny, float r) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1) {
    // Texel (x, y) covers the unit square whose centre is (x + 0.5, y + 0.5).
    const float tx = x + 0.5f;
    const float ty = y + 0.5f;
    const float centre = tex2D<float>(current, tx, ty);
    const float left = tex2D<float>(current, tx - 1.0f, ty);
    const float right = tex2D<float>(current, tx + 1.0f, ty);
    const float up = tex2D<float>(current, tx, ty - 1.0f);
    const float down = tex2D<float>(current, tx, ty + 1.0f);
    next[y * pitch_floats + x] = centre + r * (left + right + up + down - 4.0f * centre);
  }
}

// scratch is dense like u, so it cannot back a 2D texture and goes unused.
void heat(float* u, float* /*scratch*/, int nx, int ny, int steps, float r) {
  // Both buffers start as copies of u, which gives both the border that no step writes.
  Plate current = create_plate(u, nx, ny);
  Plate next = create_plate(u, nx, ny);

  const dim3 block(32, 8);
  const dim3 grid((nx + block.x - 1) / block.x, (ny + block.y - 1) / block.y);
  for (int step = 0; step < steps; ++step) {
    heat_step<<<grid, block>>>(current.texture, next.data, next.pitch_bytes / sizeof(float), nx, ny, r);
    std::swap(current, next);
  }

  const size_t row_bytes = sizeof(float) * nx;
  cudaMemcpy2D(u, row_bytes, current.data, current.pitch_bytes, row_bytes, ny, cudaMemcpyDeviceToDevice);

  // Launches return before they finish, and a texture must outlive those that use it.
  cudaDeviceSynchronize();
  destroy_plate(current);
  destroy_plate(next);
}
