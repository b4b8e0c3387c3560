// The many ways to write a subscript, and text that only looks like one.
// clang-format off
#include "scenario.cuh"

#define WIDTH 8
#define AT(array, y, x) ((array)[(y)][(x)])
#define ALIAS tile
#define PASTE(a, b) a##b
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define FLAT(array, i) (&(array)[0][0])[i]
constexpr int kHalo = 1, kWidth = WIDTH - 2 * kHalo;
typedef int Row[WIDTH];
using Tile = Row[4];

namespace tables {
__device__ Tile wide;
}

template <class Array>
__device__ void clear(Array& array) {
  for (int i = 0; i < sizeof array / sizeof(int); ++i) reinterpret_cast<int*>(&array)[i] = 0;
}

__global__ void forms(int* out, int y, int x) {
  __shared__ Tile tile;
  __shared__ volatile int other[4][WIDTH];
  int own[4][WIDTH] = {};
  clear(tile);
  AT(tile, y, x) = 1;                                   // expect -G: out-of-bounds "tile[1][8]"
  ALIAS[y][x] = 1;                                      // expect -G: out-of-bounds
  PASTE(ti, le)[y][x] = 1;                              // expect -G: out-of-bounds
  out[0] = LARGER(y, tile[y][x]);                       // expect -G: out-of-bounds
  tile[y][x] = 1; /* &tile[0][0] */                     // expect -G: out-of-bounds
  tile[y][x] = 1'0 + ';' + sizeof(R"(" &tile; )");      // expect -G: out-of-bounds
  tile[y][x] = sizeof(tile) / sizeof(tile[0]);          // expect -G: out-of-bounds
  out[0] = (y + 1) & tile[y][x];                        // expect -G: out-of-bounds
  out[0] = tile[y][0] + tile[y][x] + own[y][y];         // expect -G: out-of-bounds "tile[1][8]"
  other[y][x] = tile[y][y]; own[y][y] = 1;              // expect -G: out-of-bounds "other[1][8]"
  own[tile[0][0] + y][x]++;                             // expect -G: out-of-bounds "own[1][8]"
  tables::wide[y][x] = 1;                               // expect -G: out-of-bounds "wide[1][8]"
  if (y > 0) (tile[y])[x] = 1;                          // expect -G: out-of-bounds
  out[0] = static_cast<int>(tile[short(y)][char(x)]);   // expect -G: out-of-bounds
  out[0] = tile[y]
               [x];                                     // expect -G: out-of-bounds
  tile[y][
      x + 0 * y] = 1;                                   // expect -G: out-of-bounds
  for (const int* at = &tile[y][0]; at != &tile[y][WIDTH]; ++at)
    tile[y][x] = *at;                                   // expect -G: out-of-bounds
#if 0
  int* never = &tile[0][0] +
#endif
  tile[y][x] = 1;                                       // expect -G: out-of-bounds
}
SCENARIO(each_form_past_its_row) { forms<<<1, 1>>>(unwritten(1), 1, 8); }

SCENARIO(each_form_within_its_row) { forms<<<1, 1>>>(unwritten(1), 1, 7); }

template <class T, int kRows, int kColumns>
__device__ T get(T (&rows)[kRows][kColumns], int y, int x) { return rows[y][x]; }  // expect -G: out-of-bounds

__global__ void references(int* out, int y, int x) {
  __shared__ Tile tile;
  int own[4][WIDTH] = {};
  clear(tile);
  Row& row = tile[y];
  row[x] = 1;                                           // expect -G: out-of-bounds "row[8]"
  Tile* whole = &tile;
  (*whole)[y][x] = 1;                                   // expect -G: out-of-bounds
  out[0] = get(own, y, x);
  auto by_reference = [&](int i) { return own[y][i]; };  // expect -G: out-of-bounds "own[1][8]"
  auto by_copy = [=](int i) { return own[y][i]; };       // expect -G: out-of-bounds "own[1][8]"
  auto generic = [](auto& rows, int i) { return rows[1][i]; };  // expect -G: out-of-bounds "rows[1][8]"
  auto shared = [](int i) { return tile[1][i]; };        // expect -G: out-of-bounds "tile[1][8]"
  out[0] = by_reference(x) + by_copy(x) + generic(tile, x) + shared(x);
  Row* rows = own;
  rows[y][x] = 1;                                       // expect -G: out-of-bounds "rows[1][8]"
}
SCENARIO(references_and_lambdas_past_a_row) { references<<<1, 1>>>(unwritten(1), 1, 8); }

SCENARIO(references_and_lambdas_within_it) { references<<<1, 1>>>(unwritten(1), 1, 7); }

static __device__ double hidden[4][WIDTH];
namespace {
__constant__ short unnamed[4][WIDTH];
}

template <class T, int kColumns>
struct Matrix {
  T data[4][kColumns];
  __device__ T get(int y, int x) const { return data[y][x]; }  // expect -G: out-of-bounds "data[1][8]"
  __device__ T& operator()(int y, int x) { return data[y][x]; }  // expect -G: out-of-bounds "data[1][8]"
  __device__ __forceinline__ void set(int y, int x) { data[y][x] = 1; }  // expect -G: out-of-bounds "data[1][8]"
};

template <int kColumns>
__global__ void declarations(int* out, const int (*__restrict__ given)[kColumns], int y, int x) {
  extern __shared__ int dynamic[][kColumns];
  __shared__ float2 pairs[2][2][kColumns];
  __shared__ Matrix<int, kColumns> matrix;
  clear(matrix);
  dynamic[y][x] = 1;                                    // expect -G: out-of-bounds "dynamic[1][8]"
  out[0] = given[y][x];                                 // expect -G: out-of-bounds "given[1][8]"
  hidden[y][x] = 1;                                     // expect -G: out-of-bounds "hidden[1][8]"
  out[0] = unnamed[y][x];                               // expect -G: out-of-bounds "unnamed[1][8]"
  pairs[y & 1][0][x].y = 1;                             // expect -G: out-of-bounds "pairs[1][0][8]"
  pairs[0][y][x] = {1, 2};                              // expect -G: out-of-bounds "pairs[0][1][8]"
  pairs[0][y][x] = make_float2(1, 2);                   // expect -G: out-of-bounds "pairs[0][1][8]"
  dynamic[y][y > 0 ? x : 0] = 1;                        // expect -G: out-of-bounds
  dynamic[y][y > 0 ? size_t(x) : 0] = 1;                // expect -G: out-of-bounds
  dynamic[y][min(x, 8)] = 1;                            // expect -G: out-of-bounds
  for (int i = 0; i <= x; ++i) dynamic[0][i] = 1;       // expect -G: out-of-bounds
  for (int i = 0; i <= x;) dynamic[0][i++] = 1;         // expect -G: out-of-bounds
  out[0] = given != nullptr ? given[y][x] : 0;          // expect -G: out-of-bounds
  out[0] = y > 1 ? 0
         : y > 0 ? given[y][x]                          // expect -G: out-of-bounds
                 : 0;
  matrix.set(y, x);
  out[0] = matrix.get(y, x);
  matrix(y, x) += matrix(y, y);
  given += y;
  out[0] = given[0][x];                                 // expect -G: out-of-bounds "given[0][8]"
}
SCENARIO(each_declaration_past_its_row) { declarations<8><<<1, 1, 128>>>(unwritten(1), (Row*)zeros(32), 1, 8); }

SCENARIO(each_declaration_within_it) { declarations<8><<<1, 1, 128>>>(unwritten(1), (Row*)zeros(32), 1, 7); }

struct Counts {
  int values[4];
  int total;
};

__global__ void constants_outside(int* out) {
  __shared__ Tile tile;
  __shared__ Counts counts;
  tile[0][WIDTH] = 1;                    // expect -G: out-of-bounds "tile[0][8]"
  tile[kHalo][kWidth + 2 * kHalo] = 1;   // expect -G: out-of-bounds "tile[1][8]"
  tile[2][-1] = 1;                       // expect -G: out-of-bounds "tile[2][-1]"
  counts.values[4] = 1;                  // expect -G: out-of-bounds "values[4]"
}
SCENARIO(constant_subscripts_outside) { constants_outside<<<1, 1>>>(unwritten(1)); }

#define FOLDED(i) ((i) < WIDTH ? tile[0][i] : tile[1][(i) - WIDTH])

template <int kWidth>
__global__ void constants_inside(int* out) {
  __shared__ Tile tile;
  __shared__ Counts counts;
  int listed[2][2] = {{*out, 2}, {3, *out}};
  tile[0][WIDTH - 1] = tile[1][0] = tile[2][0] = 1;
  tile[kHalo][kWidth + 2 * kHalo] = 1;
  int& total = counts.total;
  total = counts.values[3] = FOLDED(8) + listed[1][1];
}
SCENARIO(constant_subscripts_inside) { constants_inside<5><<<1, 1>>>(zeros(1)); }

using Long = int (&)[16];

__device__ int sum_of(const int* begin, const int* end) {
  int sum = 0;
  while (begin != end) sum += *begin++;
  return sum;
}

__device__ int& element(Tile& rows, int y, int x) { return rows[y][x]; }
__device__ int first_of(int2 pair) { return pair.x; }

__global__ void lookalikes(int* out, int y, int i) {
  __shared__ __align__(16) Tile tile;
  int own[4][WIDTH] = {};
  clear(tile);
  int sum = FLAT(tile, i);  // tile[0][i]
  sum += FLAT(tile, i) + AT(tile, 0, y) + sizeof("tile[0][i]");
  sum += sum_of(&tile[y][0], &tile[y][WIDTH]) + sum_of(&(tile[y][0]), &AT(tile, y, WIDTH));
  sum += sum_of(tile[y], tile[y] + i);
  sum += sum_of(&element(tile, y, 0), &element(tile, y, WIDTH));
  sum += ((int*)tile)[first_of({i,
                                0})] + tile[0][y];
  memcpy(own, tile, sizeof tile), sum += own[0][y];
  sum += (&
          tile[y][0])
      [i];
  sum += ((Long)tile[y][0])[i];
  sum += reinterpret_cast<Long>(tile[y][0])[i];
  sum += (y > 0 ? tile[y] : tile[0])[i];
  sum += (&::tables::wide[y][0])[i];
  sum += *(i + &tile[y][0]) + i[tile[y] + 0];
  sum += *(int*)((size_t)&tile[y][0] + i * sizeof(int));
  sum += reinterpret_cast<int2&>(tile[y][WIDTH - 2]).y;
  Long longer = reinterpret_cast<Long>(tile);
  sum += longer[i] + tile[0][y];
  int& first = tile[y][0];
  sum += (&first)[i] + tile[y][y];
  int* same_line = tile[y]; sum += same_line[i] + tile[y][y];
  int& bound_here = tile[y][0]; sum += (&bound_here)[i];
  int& corner = tile[0][0];
  sum += (&corner)[i] + tile[0][y];
  for (Row& row : tile) for (int& value : row) sum += value + tile[y][0];
  auto flat = [&](int at) { return (&own[0][0])[at] + own[0][y]; };
  sum += flat(i);
  {
    int* tile = own[0];
    sum += tile[i];
  }
  *out = sum;
}
SCENARIO(text_that_looks_like_a_subscript) { lookalikes<<<1, 1>>>(unwritten(1), 1, 12); }

__device__ int& neighbour(Tile& rows, int y, int x) { return rows[y][x]; }
__device__ int value_if(bool wanted, const int& value) { return wanted ? value : 0; }
__device__ int distance(const int& from, const int& to) { return &to - &from; }
__device__ int atomic_peek(const int* end, int back) { return end[-back]; }
__device__ int doubled(const int& value) { return 2 * value; }

__global__ void refer_past_a_row(int* out, int y, int x) {
  __shared__ Tile tile;
  clear(tile);
  const int* next = &neighbour(tile, y, x);
  int sum = x < WIDTH ? *next : 0;
  sum += value_if(x < WIDTH, tile[y][x]);
  sum += distance(*out, tile[y][x]);
  sum += atomic_peek(&tile[y][x], y);
  *out = sum;
}
SCENARIO(a_reference_past_a_row_is_not_read) { refer_past_a_row<<<1, 1>>>(zeros(1), 1, WIDTH); }

__global__ void read_by_reference(int* out, int y, int x) {
  __shared__ Tile tile;
  clear(tile);
  *out = doubled(tile[y][x]);  // expect -G: out-of-bounds
}
SCENARIO(a_reference_past_a_row_is_read) { read_by_reference<<<1, 1>>>(zeros(1), 1, WIDTH); }
