// Texture fetches. Where a line has several channels, each point's channels are adjacent.
//
// Filtering texels of 0 and 1 gives the weights themselves, so those lines are exact. Other filtered lines allow for
// the rounding of the weighted sum.
#include <cmath>

#include "arrays.cuh"

using Points = std::vector<float3>;

enum class Fetch { kIndex, k1D, k2D, k3D, kGather };

template <Fetch kFetch, class Result>
__global__ void fetch(Result* out, cudaTextureObject_t texture, const float3* points) {
  const float3 p = points[threadIdx.x];
  Result& result = out[threadIdx.x];
  if constexpr (kFetch == Fetch::kIndex) result = tex1Dfetch<Result>(texture, int(p.x));
  if constexpr (kFetch == Fetch::k1D) result = tex1D<Result>(texture, p.x);
  if constexpr (kFetch == Fetch::k2D) result = tex2D<Result>(texture, p.x, p.y);
  if constexpr (kFetch == Fetch::k3D) result = tex3D<Result>(texture, p.x, p.y, p.z);
  if constexpr (kFetch == Fetch::kGather) result = tex2Dgather<Result>(texture, p.x, p.y, 0);
}

template <Fetch kFetch, class Result, class Scalar = Result>
void sample(const std::string& label, const cudaResourceDesc& resource, const cudaTextureDesc& sampling,
            const Points& points, double tolerance = 0) {
  cudaTextureObject_t texture = 0;
  const cudaError_t created = cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  if (created != cudaSuccess) return must(created, label);
  const Buffer<float3> in(points);
  const Buffer<Scalar> out(points.size() * sizeof(Result) / sizeof(Scalar));
  fetch<kFetch><<<1, points.size()>>>(reinterpret_cast<Result*>(out.get()), texture, in.get());
  finish_launch(label);
  MUST(cudaDestroyTextureObject(texture));
  tolerance > 0 ? print_approximate(label, tolerance, out.read()) : print_exact(label, out.read());
}

static cudaTextureDesc sampling(cudaTextureFilterMode filter = cudaFilterModePoint,
                                cudaTextureAddressMode address = cudaAddressModeClamp, bool normalised = false) {
  cudaTextureDesc description = {};
  description.filterMode = filter;
  description.normalizedCoords = normalised;
  for (cudaTextureAddressMode& mode : description.addressMode) mode = address;
  return description;
}

static Points along_x(const std::vector<float>& xs) {
  Points points;
  for (const float x : xs) points.push_back({x, 0, 0});
  return points;
}

static Points sweep(float first, float step, int count) {
  Points points;
  for (int i = 0; i < count; ++i) points.push_back({first + step * i, 0, 0});
  return points;
}

// Multiples of 1/denominator in [low, high) on every axis.
static Points scattered(int count, double low, double high, int denominator) {
  Random random(count);
  const auto next = [&] { return float(std::floor(random.between(low, high) * denominator) / denominator); };
  Points points;
  for (int i = 0; i < count; ++i) points.push_back({next(), next(), next()});
  return points;
}

static Points shown(const std::string& name, const Points& points, int axes) {
  for (int axis = 0; axis < axes; ++axis) {
    std::vector<float> values;
    for (const float3& p : points) values.push_back(axis == 0 ? p.x : axis == 1 ? p.y : p.z);
    print_approximate("input " + name + "." + "xyz"[axis], 1e-9, values);
  }
  return points;
}

static void address_modes() {
  const Array<float> line({5, 0, 0}, counting<float>(5));
  const Array<float> plane({5, 3, 0}, counting<float>(15));
  const Array<float> volume({5, 3, 2}, counting<float>(30));
  const Buffer<float> rows(counting<float>(24));
  const cudaResourceDesc pitched = pitched_resource<float>(rows.get(), 5, 3, 32);
  const Points extremes = shown(
      "extremes",
      along_x({-0.0f, -1e-40f, -1e-10f, 0.99999994f, 0.999f, 4.9999995f, 1e9f, -1e9f, INFINITY, -INFINITY, NAN}), 1);
  const Points steps[2] = {shown("steps", sweep(-2, 0.25f, 37), 1), shown("unit steps", sweep(-1.5f, 0.0625f, 65), 1)};
  const Points clouds[2] = {shown("cloud", scattered(32, -1.5, 5.5, 4), 3),
                            shown("unit cloud", scattered(33, -0.75, 1.75, 4), 3)};
  const char* const names[] = {"wrap", "clamp", "mirror", "border"};
  for (const bool normalised : {false, true}) {
    for (const auto mode : {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder}) {
      for (const auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
        const std::string name = std::string(names[mode]) + (filter == cudaFilterModeLinear ? " linear" : " point") +
                                 (normalised ? " normalised" : "");
        const double tolerance = filter == cudaFilterModeLinear ? 1e-6 : 0;
        cudaTextureDesc how = sampling(filter, mode, normalised);
        how.borderColor[0] = 100;
        sample<Fetch::k1D, float>(name + " 1D", line.resource(), how, steps[normalised], tolerance);
        sample<Fetch::k1D, float>(name + " 1D extremes", line.resource(), how, extremes, tolerance);
        sample<Fetch::k2D, float>(name + " 2D", plane.resource(), how, clouds[normalised], tolerance);
        sample<Fetch::k2D, float>(name + " pitched", pitched, how, clouds[normalised], tolerance);
        sample<Fetch::k3D, float>(name + " 3D", volume.resource(), how, clouds[normalised], tolerance);
      }
    }
  }
  cudaTextureDesc mixed = sampling(cudaFilterModePoint, cudaAddressModeWrap, true);
  mixed.addressMode[1] = cudaAddressModeBorder;
  mixed.addressMode[2] = cudaAddressModeMirror;
  sample<Fetch::k3D, float>("wrap x, border y, mirror z", volume.resource(), mixed, clouds[1]);

  const Points fifths = shown("fifths", along_x({0.19999999f, 0.2f, 0.20000002f, 0.4f, 0.59999996f, 0.6f, 0.8f}), 1);
  sample<Fetch::k1D, float>("normalised texel edges", line.resource(),
                            sampling(cudaFilterModePoint, cudaAddressModeClamp, true), fifths);
  sample<Fetch::k1D, float>("normalised from 0.2 by 2^-24", line.resource(),
                            sampling(cudaFilterModePoint, cudaAddressModeClamp, true), sweep(0.2f, 0x1p-24f, 40));

  // A 1D fetch is a 2D fetch at y = 0, so above, a border in y took half of the weight.
  cudaTextureDesc border_in_x = sampling(cudaFilterModeLinear);
  border_in_x.addressMode[0] = cudaAddressModeBorder;
  border_in_x.borderColor[0] = 100;
  sample<Fetch::k1D, float>("border linear 1D, clamp in y", line.resource(), border_in_x, steps[0], 1e-6);

  const Array<float> gathered({5, 3, 0}, counting<float>(15), cudaArrayTextureGather);
  sample<Fetch::kGather, float4, float>("gather", gathered.resource(), sampling(), clouds[0]);
}

// Texel i of `corners` has 1 in channel i - first alone, so a fetch returns the weights of four corners.
static std::vector<float> one_hot(int corners, int first) {
  std::vector<float> scalars(4 * corners);
  for (int channel = 0; channel < 4; ++channel) scalars[4 * (first + channel) + channel] = 1;
  return scalars;
}

static void filter_weights() {
  const cudaTextureDesc linear = sampling(cudaFilterModeLinear);
  const Array<float> ramp({2, 0, 0}, counting<float>(2, 0));
  sample<Fetch::k1D, float>("weight from 0.5 by 1/2048", ramp.resource(), linear, sweep(0.5f, 0x1p-11f, 33));
  sample<Fetch::k1D, float>("weight to 1.5 by 1/2048", ramp.resource(), linear, sweep(1.5f - 0x1p-6f, 0x1p-11f, 33));
  sample<Fetch::k1D, float>("weight around a tie by 2^-24", ramp.resource(), linear,
                            sweep(0.5f + 0x1p-9f - 0x1p-22f, 0x1p-24f, 9));
  const Points fine = shown("fine", scattered(64, 0.5, 1.5, 1 << 16), 3);
  const Array<float4> square({2, 2, 0}, one_hot(4, 0));
  const Array<float4> front({2, 2, 2}, one_hot(8, 0));
  const Array<float4> back({2, 2, 2}, one_hot(8, 4));
  sample<Fetch::k1D, float>("weights 1D", ramp.resource(), linear, fine);
  sample<Fetch::k2D, float4, float>("weights 2D", square.resource(), linear, fine);
  sample<Fetch::k3D, float4, float>("weights 3D, z = 0", front.resource(), linear, fine);
  sample<Fetch::k3D, float4, float>("weights 3D, z = 1", back.resource(), linear, fine);

  // Sixteenths in x and 32nds in y make many products of weights fall on ties.
  Points ties;
  for (int i = 0; i < 16; ++i) ties.push_back({0.5f + (i % 4 * 4 + 1) / 16.0f, 0.5f + (i / 4 * 6 + 1) / 32.0f, 1.0f});
  shown("ties", ties, 3);
  sample<Fetch::k2D, float4, float>("weights 2D on ties", square.resource(), linear, ties);
  sample<Fetch::k3D, float4, float>("weights 3D on ties, z = 0", front.resource(), linear, ties);
  sample<Fetch::k3D, float4, float>("weights 3D on ties, z = 1", back.resource(), linear, ties);

  const Array<float> reals({2, 2, 2}, std::vector<float>{0.1f, -2.7f, 3.3f, 1e-3f, 1.9f, 0.7f, -0.3f, 2.2f});
  const Array<float> flat({2, 2, 0}, std::vector<float>{0.1f, -2.7f, 3.3f, 1e-3f});
  sample<Fetch::k2D, float>("filtered reals 2D", flat.resource(), linear, fine, 1e-6);
  sample<Fetch::k3D, float>("filtered reals 3D", reals.resource(), linear, fine, 1e-6);

  const Array<float> special({8, 0, 0}, std::vector<u32>{0x3f800000, 0x7f800000, 0x3f800000, 0x7fc12345, 0x80000000,
                                                         0x80000000, 0x00000100, 0x00000100});
  sample<Fetch::k1D, float>("point on 1 inf 1 nan -0 -0 denormal denormal", special.resource(), sampling(),
                            sweep(0.5f, 1, 8));
  sample<Fetch::k1D, float>("linear on the same from 0.5 by 0.5", special.resource(), linear, sweep(0.5f, 0.5f, 15));
}

// Four texels of the same bytes, fetched at -1 to 4 from linear memory and from an array with a border.
template <class Texel, class Scalar, class Floats = void>
void format(const std::string& name) {
  std::vector<u8> bytes = {0x00, 0x80, 0xff, 0x7f, 0x01, 0x80, 0xff, 0xff};
  for (Random random(1); bytes.size() < 64;) bytes.push_back(random.next());
  const Buffer<u8> memory(bytes);
  const cudaResourceDesc linear = linear_resource<Texel>(memory.get(), 4 * sizeof(Texel));
  const Array<Texel> array({4, 0, 0}, bytes);
  const Points points = sweep(-1, 1, 6);
  cudaTextureDesc how = sampling(cudaFilterModePoint, cudaAddressModeBorder);
  sample<Fetch::kIndex, Texel, Scalar>(name + " linear memory", linear, sampling(), points);
  sample<Fetch::k1D, Texel, Scalar>(name + " array", array.resource(), how, points);
  for (int channel = 0; channel < 4; ++channel) how.borderColor[channel] = 0.3f + channel;
  sample<Fetch::k1D, Texel, Scalar>(name + " border 0.3 1.3 2.3 3.3", array.resource(), how, along_x({-1}));
  if constexpr (!std::is_void_v<Floats>) {
    how.readMode = cudaReadModeNormalizedFloat;
    sample<Fetch::k1D, Floats, float>(name + " as normalised float", array.resource(), how, points);
    how.filterMode = cudaFilterModeLinear;
    for (cudaTextureAddressMode& mode : how.addressMode) mode = cudaAddressModeClamp;
    sample<Fetch::k1D, Floats, float>(name + " filtered from 0.5 by 3/8", array.resource(), how, sweep(0.5f, 0.375f, 9),
                                      1e-4);
  }
}

static void formats() {
  format<u8, u8, float>("u8");
  format<s8, s8, float>("s8");
  format<u16, u16, float>("u16");
  format<s16, s16, float>("s16");
  format<u32, u32>("u32");
  format<s32, s32>("s32");
  format<float, float>("float");
  format<char2, s8, float2>("char2");
  format<uchar4, u8, float4>("uchar4");
  format<short4, s16, float4>("short4");
  format<int2, s32>("int2");
  format<uint4, u32>("uint4");
  format<float2, float>("float2");
  format<float4, float>("float4");

  const Buffer<float> floats(counting<float>(8));
  const cudaResourceDesc linear = linear_resource<float>(floats.get(), 5 * sizeof(float));
  const Points indices = shown("indices", along_x({-1e9f, -1, 0, 4, 5, 7, 1e9f}), 1);
  cudaTextureDesc border = sampling(cudaFilterModePoint, cudaAddressModeBorder);
  border.borderColor[0] = 100;
  sample<Fetch::kIndex, float>("index with clamp", linear, sampling(), indices);
  sample<Fetch::kIndex, float>("index with border", linear, border, indices);
  sample<Fetch::kIndex, float4, float>("four channels of one", linear, sampling(), indices);

  const Buffer<u16> halves(std::vector<u16>{0x3c00, 0x0001, 0xfc00, 0x3555, 0x8000});
  cudaResourceDesc half_resource = linear_resource<u16>(halves.get(), halves.bytes());
  half_resource.res.linear.desc = cudaCreateChannelDescHalf();
  sample<Fetch::kIndex, float>("half texels", half_resource, sampling(), sweep(0, 1, 5));
}

void probe() {
  address_modes();
  filter_weights();
  formats();
}
