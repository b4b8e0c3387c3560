// Surface reads and writes. The x coordinate counts bytes.
#include "arrays.cuh"

template <int kAxes, cudaSurfaceBoundaryMode kMode, class Texel>
__global__ void read_surface(Texel* out, cudaSurfaceObject_t surface, const int3* points) {
  const int3 p = points[threadIdx.x];
  const int x = p.x * int(sizeof(Texel));
  if constexpr (kAxes == 1) out[threadIdx.x] = surf1Dread<Texel>(surface, x, kMode);
  if constexpr (kAxes == 2) out[threadIdx.x] = surf2Dread<Texel>(surface, x, p.y, kMode);
  if constexpr (kAxes == 3) out[threadIdx.x] = surf3Dread<Texel>(surface, x, p.y, p.z, kMode);
}

template <int kAxes, cudaSurfaceBoundaryMode kMode, class Texel>
__global__ void write_surface(const Texel* in, cudaSurfaceObject_t surface, const int3* points) {
  const int3 p = points[threadIdx.x];
  const int x = p.x * int(sizeof(Texel));
  if constexpr (kAxes == 1) surf1Dwrite(in[threadIdx.x], surface, x, kMode);
  if constexpr (kAxes == 2) surf2Dwrite(in[threadIdx.x], surface, x, p.y, kMode);
  if constexpr (kAxes == 3) surf3Dwrite(in[threadIdx.x], surface, x, p.y, p.z, kMode);
}

// The array is 5 x 3 x 2, or as many of those axes as it has, and holds 1, 2, 3, ... What is written counts from 100.
template <int kAxes, cudaSurfaceBoundaryMode kMode, class Texel, class Scalar>
void read_then_write(const std::string& label, const std::vector<int3>& points) {
  constexpr size_t kChannels = sizeof(Texel) / sizeof(Scalar);
  const Array<Texel> array({5, kAxes > 1 ? 3 : 0, kAxes > 2 ? 2 : 0}, counting<Scalar>(30 * kChannels),
                           cudaArraySurfaceLoadStore);
  const cudaResourceDesc resource = array.resource();
  cudaSurfaceObject_t surface = 0;
  MUST(cudaCreateSurfaceObject(&surface, &resource));
  const Buffer<int3> where(points);

  const Buffer<Scalar> out(points.size() * kChannels);
  read_surface<kAxes, kMode><<<1, points.size()>>>(reinterpret_cast<Texel*>(out.get()), surface, where.get());
  print_result(label + " read", out);

  const Buffer<Scalar> in(counting<Scalar>(points.size() * kChannels, 100));
  write_surface<kAxes, kMode><<<1, points.size()>>>(reinterpret_cast<Texel*>(in.get()), surface, where.get());
  finish_launch(label);
  print_exact(label + " written", array.template read<Scalar>());
  MUST(cudaDestroySurfaceObject(surface));
}

// No two points share an x, even after clamping, so the writes never collide.
template <int kAxes, class Texel, class Scalar>
void boundary_modes(const std::string& name) {
  const std::vector<int3> inside = {{0, 0, 0}, {4, 2, 1}, {2, 1, 0}, {1, 0, 1}};
  const std::vector<int3> outside = {{-1, 1, 0}, {5, 1, 1}, {1, -1, 0}, {2, 3, 1}, {3, 1, 2}};
  const std::vector<int3> far = {{-1000, -1000, -1000}, {100000, 1000, 1000}, {2, 1, -1}};
  const std::string label = name + " " + std::to_string(kAxes) + "D";
  read_then_write<kAxes, cudaBoundaryModeTrap, Texel, Scalar>(label + " inside", inside);
  read_then_write<kAxes, cudaBoundaryModeClamp, Texel, Scalar>(label + " clamp", outside);
  read_then_write<kAxes, cudaBoundaryModeZero, Texel, Scalar>(label + " zero", outside);
  read_then_write<kAxes, cudaBoundaryModeClamp, Texel, Scalar>(label + " clamp far", far);
  read_then_write<kAxes, cudaBoundaryModeZero, Texel, Scalar>(label + " zero far", far);
}

__global__ void write_squares(cudaSurfaceObject_t surface) {
  surf2Dwrite(float(threadIdx.x * threadIdx.x + threadIdx.y), surface, threadIdx.x * 4, threadIdx.y);
}

__global__ void fetch_all(float* out, cudaTextureObject_t texture) {
  out[threadIdx.y * blockDim.x + threadIdx.x] = tex2D<float>(texture, threadIdx.x, threadIdx.y);
}

static void surface_then_texture() {
  const Array<float> array({5, 3, 0}, std::vector<float>(15), cudaArraySurfaceLoadStore);
  const cudaResourceDesc resource = array.resource();
  const cudaTextureDesc sampling = {};
  cudaSurfaceObject_t surface = 0;
  cudaTextureObject_t texture = 0;
  MUST(cudaCreateSurfaceObject(&surface, &resource));
  MUST(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  const Buffer<float> out(15);
  write_squares<<<1, dim3(5, 3)>>>(surface);
  fetch_all<<<1, dim3(5, 3)>>>(out.get(), texture);
  print_result("written as a surface, read as a texture", out);
  MUST(cudaDestroyTextureObject(texture));
  MUST(cudaDestroySurfaceObject(surface));
}

void probe() {
  boundary_modes<1, u32, u32>("u32");
  boundary_modes<2, u32, u32>("u32");
  boundary_modes<3, u32, u32>("u32");
  boundary_modes<1, u8, u8>("u8");
  boundary_modes<2, s16, s16>("s16");
  boundary_modes<2, float, float>("float");
  boundary_modes<2, uchar4, u8>("uchar4");
  boundary_modes<3, ushort2, u16>("ushort2");
  boundary_modes<1, int2, s32>("int2");
  boundary_modes<2, float4, float>("float4");
  surface_then_texture();
}
