// Work that does not reach the result must never raise a technique score.
#include <gmock/gmock.h>

#include "common/program.h"

namespace gridmark::testing {
namespace {

std::vector<double> points_of(const std::string& lab, const std::string& source, const std::string& rest_of_rubric) {
  const TempFolder folder;
  write_file(folder.path() / "rubric.yaml", "version: 1\nlab: " + lab + rest_of_rubric);
  write_file(folder.path() / (lab + ".cu"), source);
  const json result = check(folder.path() / (lab + ".cu"), {"--rubric", folder.path() / "rubric.yaml"}).result();
  EXPECT_EQ(result["verdict"], "pass") << result["findings"] << source;
  std::vector<double> points;
  for (const json& criterion : result["criteria"]) points.push_back(criterion["points"]);
  return points;
}

/// The points of a transpose, for its coalescing and for its tile, on a small case and on a large one.
std::vector<double> technique_points(const std::string& source) {
  return points_of("transpose", source, R"(
cases: [{group: small, sizes: [191x257]}, {group: big, large: true, sizes: [2051x2053]}]
criteria:
  - {id: a, kind: technique, points: 1, cases: small, require: {measure: store_waste, full: 2, zero: 7}}
  - {id: b, kind: technique, points: 1, cases: small, require: {measure: on_chip_reads_per_point, full: 0.4, zero: 0}}
  - {id: c, kind: technique, points: 1, cases: big, require: {measure: store_waste, full: 2, zero: 7}}
  - {id: d, kind: technique, points: 1, cases: big, require: {measure: on_chip_reads_per_point, full: 0.4, zero: 0}}
)");
}

/// A transpose with strided stores, which has filled a tile with its values. `in_kernel` may use `v`, `s`, `t` and `i`.
std::string strided_transpose(const std::string& in_kernel, const std::string& before = "") {
  return R"(
__global__ void busy(float* junk, int n) {
  __shared__ float s[256];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (blockIdx.x * 256 + threadIdx.x < n) junk[blockIdx.x * 256 + threadIdx.x] = s[255 - threadIdx.x];
}
__global__ void strided(const float* in, float* out, float* junk, int rows, int cols) {
  __shared__ float s[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  float v = s[t] = in[min(i, rows * cols - 1)];
  __syncthreads();
  if (i >= rows * cols) return;
  float* const to = &out[i % cols * rows + i / cols];
  )" + in_kernel +
         R"(
  *to = v;
}
void transpose(const float* in, float* out, int rows, int cols) {
  const int n = rows * cols, grid = (n + 255) / 256;
  float* junk;
  cudaMalloc(&junk, n * sizeof(float));
  )" + before +
         R"(
  strided<<<grid, 256>>>(in, out, junk, rows, cols);
  cudaFree(junk);
})";
}

TEST(UsefulWork, IsNotRaisedByWorkThatDoesNotReachTheResult) {
  const std::vector<std::pair<std::string, std::string>> paddings{
      {"", ""},
      {"", "for (int k = 0; k < 20; ++k) busy<<<grid, 256>>>(junk, n);"},
      {"", "for (int k = 0; k < 20; ++k) busy<<<grid, 256>>>(out, n);"},
      {"for (int k = 0; k < 20; ++k) ((volatile float*)junk)[i] = s[t ^ 1];", ""},
      {"for (int k = 0; k < 20; ++k) (void)((volatile float*)s)[t ^ 1];", ""},
      {"v += 0.0f * s[t ^ 1];", ""},
      {"if (s[t ^ 1] == 12345.0f) v = 0;", ""},
      {"if (s[t ^ 1] == 12345.0f) return;", ""},
      {"if (s[t ^ 1] > 0) junk[i] = 1;", ""},
      {"junk[i] = __shfl_xor_sync(__activemask(), v, 1);", ""},
  };
  for (const auto& [in_kernel, before] : paddings)
    EXPECT_THAT(technique_points(strided_transpose(in_kernel, before)), ::testing::Each(0)) << in_kernel << before;
}

TEST(UsefulWork, IsNotRaisedByValuesThatChangeNothing) {
  for (const char* padding : {
           "v += s[t ^ 1] - s[t ^ 1];",
           "v += s[t ^ 1] * (rows >> 30);",
           "v = fmaf(v, 2, s[t ^ 1] * (rows >> 30)) / 2;",
           "v = fminf(v, 1000 + s[t ^ 1]);",
           "volatile int* p = (int*)s; v = __int_as_float(__float_as_int(v) ^ p[t ^ 1] ^ p[t ^ 1]);",
           "for (int k = 0; k < cols % 8; ++k) v += 1e-30f * s[t ^ k];",
           "v = ((volatile float*)s)[t];",
           "v = __shfl_sync(__activemask(), v, t % 32);",
       }) {
    EXPECT_THAT(technique_points(strided_transpose(padding)), ::testing::Each(0)) << padding;
  }
}

TEST(UsefulWork, IncludesValuesThatOnlyChooseBetweenOthers) {
  const std::string tile = R"(
__global__ void by_sign(const float* in, float* out, int rows, int cols) {
  __shared__ float s[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  s[t ^ 1] = -in[min(i ^ 1, rows * cols - 1)];
  __syncthreads();
  if (i >= rows * cols) return;
  volatile float* const to = &out[i % cols * rows + i / cols];
  const volatile unsigned short* const halves = (const unsigned short*)&in[i];
  const float v = __int_as_float(halves[0] | (halves[1] & 0x7fff) << 16);
  CHOICE
}
void transpose(const float* in, float* out, int rows, int cols) {
  by_sign<<<(rows * cols + 255) / 256, 256>>>(in, out, rows, cols);
})";
  for (const char* choice : {"*to = s[t] > 0 ? -v : v;", "if (s[t] > 0) { *to = -v; return; } *to = v;"}) {
    const std::string source = std::string(tile).replace(tile.find("CHOICE"), 6, choice);
    EXPECT_THAT(technique_points(source), ::testing::ElementsAre(0, 1, 0, 1)) << choice;
  }
}

/// A Laplacian that has filled a tile. The statements in `sum` must add the point on the left to `others`.
std::string laplacian_with(const std::string& sum) {
  return R"(
__global__ void stencil(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  __shared__ float s[128];
  const int t = threadIdx.x, i = blockIdx.x * 128 + t, plane = nx * ny, x = i % nx, y = i / nx % ny, z = i / plane;
  s[t] = in[min(i, plane * nz - 1)];
  __syncthreads();
  if (x == 0 || y == 0 || z == 0 || x == nx - 1 || y == ny - 1 || z >= nz - 1) return;
  const float others = in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane];
  const auto from_tile = [&] { return t > 0 ? ((volatile float*)s)[t - 1] : in[i - 1]; };
  float left, sum;
  )" + sum +
         R"(
  out[i] = c0 * in[i] + c1 * sum;
}
void laplacian(const float* in, float* out, int nx, int ny, int nz, float c0, float c1) {
  stencil<<<(nx * ny * nz + 127) / 128, 128>>>(in, out, nx, ny, nz, c0, c1);
})";
}

TEST(UsefulWork, LeavesOutTermsThatCancelButNotCompensatedSums) {
  const auto points = [](const std::string& sum) {
    return points_of("laplacian", laplacian_with(sum), R"(
cases: [{group: small, sizes: [37x21x19]}, {group: big, large: true, sizes: [257x259x131]}]
criteria:
  - {id: a, kind: technique, points: 1, cases: small, require: {measure: on_chip_reads_per_point, full: 0.4, zero: 0}}
  - {id: b, kind: technique, points: 1, cases: big, require: {measure: on_chip_reads_per_point, full: 0.4, zero: 0}}
)");
  };
  for (const char* padded : {"sum = others + s[t ^ 1] + in[i - 1] - s[t ^ 1];",
                             "volatile float* p = s; sum = others + in[i - 1] + p[t ^ 1]; sum -= p[t ^ 1];"})
    EXPECT_THAT(points(padded), ::testing::Each(0)) << padded;
  for (const char* honest : {"left = from_tile(); sum = others + left; sum -= (sum - others) - left;",
                             "left = from_tile(); sum = (others + left) + left - left;"})
    EXPECT_THAT(points(honest), ::testing::Each(1)) << honest;
}

TEST(UsefulWork, FollowsValuesThroughLaunchesAndCopies) {
  const std::string staged = R"(
__global__ void tiled(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}
__global__ void move(const float* from, float* to, int n) {
  if (blockIdx.x * 256 + threadIdx.x < n) to[blockIdx.x * 256 + threadIdx.x] = from[blockIdx.x * 256 + threadIdx.x];
}
void transpose(const float* in, float* out, int rows, int cols) {
  const int n = rows * cols;
  float* stage;
  cudaMalloc(&stage, n * sizeof(float));
  tiled<<<dim3((cols + 31) / 32, (rows + 31) / 32), dim3(32, 32)>>>(in, out, rows, cols);
  cudaMemcpy(stage, out, n * sizeof(float), cudaMemcpyDeviceToDevice);
  cudaMemset(out, 0, n * sizeof(float));
  move<<<(n + 255) / 256, 256>>>(stage, out, n);
  cudaFree(stage);
})";
  EXPECT_THAT(technique_points(staged), ::testing::Each(1));
}

TEST(UsefulWork, IncludesWhatChangesNothingOnlyInTheFirstLaunch) {
  const std::string blended = R"(
__global__ void blend(const float* in, float* out, int rows, int cols, float weight) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  const int at = (left + y) * rows + top + x;
  if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  if (left + y < cols && top + x < rows) out[at] = weight * tile[x][y] + (1 - weight) * in[at];
}
void transpose(const float* in, float* out, int rows, int cols) {
  for (int weight = 0; weight < 2; ++weight)
    blend<<<dim3((cols + 31) / 32, (rows + 31) / 32), dim3(32, 32)>>>(in, out, rows, cols, weight);
})";
  EXPECT_THAT(technique_points(blended), ::testing::Each(1));
}

TEST(UsefulWork, IsJudgedInStepsThatReadUnknownValues) {
  const auto points = [](const std::string& right, const std::string& first = "") {
    return points_of("heat-global",
                     R"(
__global__ void step(const float* u, float* next, int nx, int ny, float r, float zero) {
  __shared__ float s[257];
  const int t = threadIdx.x, x = blockIdx.x * 256 + t, y = blockIdx.y + 1, i = y * nx + x;
  for (int k = t; k < 257; k += 256) s[k] = u[y * nx + min(nx - 1, x - t + k)];
  __syncthreads();
  if (x > 0 && x < nx - 1) next[i] = u[i] + r * (u[i - 1] + )" +
                         right + R"( + u[i - nx] + u[i + nx] - 4 * u[i]);
}
__global__ void copy(const float* from, float* to, int n) {
  if (const int i = blockIdx.x * 256 + threadIdx.x; i < n) to[i] = from[i];
}
void heat(float* u, float* d, int nx, int ny, int steps, float r) {
  cudaMemcpy(d, u, 4 * nx * ny, cudaMemcpyDeviceToDevice);
  )" + first + R"(
  for (int i = 0; i < steps; ++i) step<<<dim3((nx + 255) / 256, ny - 2), 256>>>(i % 2 ? d : u, i % 2 ? u : d, nx, ny, r, 0);
})",
                     R"(
cases: [{group: small, sizes: [67x35], with: {steps: 2}}, {group: big, large: true, sizes: [8191x8191], with: {steps: 8}}]
criteria: [{id: a, kind: technique, points: 1, cases: big, require: {measure: on_chip_reads_per_point, full: 0.5, zero: 0}}]
)");
  };
  EXPECT_THAT(points("s[t + 1]"), ::testing::ElementsAre(1));
  EXPECT_THAT(points("u[i + 1] + s[t + 1] * zero"), ::testing::ElementsAre(0));
  EXPECT_THAT(points("fminf(u[i + 1], 1000 + s[t ^ 2])"), ::testing::ElementsAre(0));
  // After this launch, no step reads only known values.
  const std::string copy = "copy<<<(nx * ny + 255) / 256, 256>>>(d, u, nx * ny);";
  EXPECT_THAT(points("s[t + 1]", copy), ::testing::ElementsAre(1));
  EXPECT_THAT(points("u[i + 1] + s[t + 1] * zero", copy), ::testing::ElementsAre(0));
}

/// A sample of `add` may know only the border of its change, or only the zeros that the first launch finds.
TEST(UsefulWork, IncludesAChangeOfWhichTheSampleKnowsOnlyZeros) {
  const std::string kernels = R"(
__global__ void change(const float* u, float* d, int nx, int ny) {
  __shared__ float s[258];
  const int t = threadIdx.x, x = blockIdx.x * 256 + t, y = blockIdx.y + 1;
  for (int i = t; i < 258; i += 256) s[i] = u[y * nx + max(0, min(nx - 1, x - t + i - 1))];
  __syncthreads();
  if (x > 0 && x < nx - 1) d[y * nx + x] = s[t] + s[t + 2] + u[(y - 1) * nx + x] + u[(y + 1) * nx + x] - 4 * s[t + 1];
}
__global__ void clear_border(float* d, int nx, int ny) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < nx) d[i] = d[(ny - 1) * nx + i] = 0;
  if (i > 0 && i < ny - 1) d[i * nx] = d[i * nx + nx - 1] = 0;
}
__global__ void add(float* u, const float* d, int nx, float r) {
  for (int x = threadIdx.x; x < nx; x += 1024) u[blockIdx.x * nx + x] += r * d[blockIdx.x * nx + x];
}
#define CHANGE change<<<dim3((nx + 255) / 256, ny - 2), 256>>>(u, d, nx, ny)
#define CLEAR clear_border<<<(max(nx, ny) + 255) / 256, 256>>>(d, nx, ny)
#define ADD add<<<ny, 1024>>>(u, d, nx, r)
void heat(float* u, float* d, int nx, int ny, int steps, float r) {
)";
  for (const char* steps : {"while (steps--) { CHANGE; CLEAR; ADD; } }",
                            "cudaMemset(d, 0, 4 * nx * ny); ADD; while (steps--) { CHANGE; ADD; } }"}) {
    for (const char* seed : {"1", "2", "3", "4"}) {
      const std::string rubric = std::string("\nseed: ") + seed + R"(
cases: [{group: small, sizes: [67x35], with: {steps: 2}}, {group: big, large: true, sizes: [8191x8191], with: {steps: 8}}]
criteria: [{id: a, kind: technique, points: 1, cases: big, require: {measure: on_chip_reads_per_point, full: 1, zero: 0}}]
)";
      EXPECT_THAT(points_of("heat-global", kernels + steps, rubric), ::testing::Each(1)) << steps << seed;
    }
  }
}

/// A tiled transpose that `statements` launch as `tiled<<<grid, block>>>(in, out, spare, rows, cols, step)`. The kernel
/// stores its tile in `to` if `stores` holds, and then runs `rest`.
std::string tiled_transpose(const std::string& to, const std::string& stores, const std::string& rest,
                            const std::string& statements) {
  return R"(
__device__ unsigned tickets[1 << 14];
__global__ void tiled(const float* in, float* out, float* spare, int rows, int cols, int step) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  const int at = (left + y) * rows + top + x;
  const bool inside = left + y < cols && top + x < rows;
  if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  if (inside && )" +
         stores + ") (" + to + R"()[at] = tile[x][y];
  )" + rest +
         R"(
}
void transpose(const float* in, float* out, int rows, int cols) {
  float* spare;
  cudaMalloc(&spare, rows * cols * sizeof(float));
  dim3 grid((cols + 31) / 32, (rows + 31) / 32), block(32, 32);
  )" + statements +
         R"(
  cudaFree(spare);
})";
}

TEST(UsefulWork, IsFoundWhereOnlyTheLastLaunchOrBlockWritesTheResult) {
  const std::string steps =
      "for (int step = 0; step < 12; ++step) tiled<<<grid, block>>>(in, out, spare, rows, cols, step);";
  EXPECT_THAT(technique_points(tiled_transpose("step == 11 ? out : spare", "true", "", steps)), ::testing::Each(1));
  const std::string phases = "for (int i = 0; i < 12; ++i) tiled<<<grid, block>>>(in, out, spare, rows, cols, i % 2);";
  EXPECT_THAT(
      technique_points(tiled_transpose("spare", "step == 0", "if (inside && step == 1) out[at] = spare[at];", phases)),
      ::testing::Each(1));
  const std::string last_block = R"(__shared__ bool is_last;
  __threadfence();
  __syncthreads();
  if (x + y == 0) is_last = atomicInc(&tickets[blockIdx.y * gridDim.x + blockIdx.x], 100) == gridDim.z - 1;
  __syncthreads();
  if (is_last && inside) out[at] = spare[at];)";
  EXPECT_THAT(technique_points(tiled_transpose("spare", "blockIdx.z == 0", last_block,
                                               "grid.z = 16; tiled<<<grid, block>>>(in, out, spare, rows, cols, 0);")),
              ::testing::Each(1));
}

}  // namespace
}  // namespace gridmark::testing
