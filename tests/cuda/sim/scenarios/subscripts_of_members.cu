// Subscripts that leave an array in a struct, and accesses to neighbouring members that only look like it.
#include "scenario.cuh"

struct Cell {
  int values[4];
  int rows[2][4];
  int last;
};
__device__ Cell grid[3][3];

template <class Array>
__device__ void clear(Array& array) {
  for (int i = 0; i < sizeof array / sizeof(int); ++i) reinterpret_cast<int*>(&array)[i] = 0;
}

__global__ void arrays_of_structs(int* out, Cell* given, int i, int x) {
  __shared__ Cell cells[3];
  Cell own[3];
  clear(cells), clear(own);
  cells[i].values[x] = 1;                // expect -G: out-of-bounds "values[4], but its index must be from 0 to 3"
  cells[i].rows[0][x] = 1;               // expect -G: out-of-bounds "rows[0][4], but its second"
  cells[1].rows[x / 2][0] = 1;           // expect -G: out-of-bounds "rows[2][0], but its first"
  out[0] = cells[i].values[3 - x];       // expect -G: out-of-bounds "values[-1]"
  out[1] = own[i].rows[i][x];            // expect -G: out-of-bounds "rows[1][4]"
  given[i].values[x] = 1;                // expect -G: out-of-bounds "values[4]"
  given->rows[i][x] = 1;                 // expect -G: out-of-bounds "rows[1][4]"
  (*given).values[x] = 1;                // expect -G: out-of-bounds "values[4]"
  grid[i][i].values[x] = 1;              // expect -G: out-of-bounds "values[4]"
  grid[i][x - 1].last = 1;               // expect -G: out-of-bounds "grid[1][3]"
  atomicAdd(&cells[i].values[x], 1);     // expect -G: out-of-bounds "values[4]"
  out[2] = __ldg(&given[2].values[x]);   // expect -G: out-of-bounds "values[4]"
  cells[i].values[x] = cells[i].last;    // expect -G: out-of-bounds "writes values[4]"
  own[i].rows[0][i] = own[i].values[x];  // expect -G: out-of-bounds "reads values[4]"
  Cell& cell = cells[i];
  cell.values[x] = 1;  // expect -G: out-of-bounds "values[4]"
  Cell* next = given + i;
  next->values[x] = 1;  // expect -G: out-of-bounds "values[4]"
}
SCENARIO(past_a_member) { arrays_of_structs<<<1, 1>>>(unwritten(3), (Cell*)zeros(39), 1, 4); }

SCENARIO(within_each_member) { arrays_of_structs<<<1, 1>>>(unwritten(3), (Cell*)zeros(39), 1, 3); }

struct Derived : Cell {
  int one[1];
  Cell parts[2];
  union {
    int words[4];
    char bytes[16];
  };
  Cell* far;
  int spare[16];

  __device__ void set(int i, int x) {
    parts[i].values[x] = 1;  // expect -G: out-of-bounds "values[4]"
    this->values[x] = 1;     // expect -G: out-of-bounds "values[4]"
    far[i].values[x] = 1;    // expect -G: out-of-bounds "values[4]"
  }
};

__device__ int by_value(Cell cell, int x) {
  return cell.values[x];  // expect -G: out-of-bounds "values[4]"
}

__global__ void nested(int* out, Cell* given, Cell copy, int i, int x) {
  __shared__ Derived all[2];
  clear(all);
  all[i].far = given;
  all[i].values[x] = 1;           // expect -G: out-of-bounds "values[4]"
  all[i].one[x - 3] = 1;          // expect -G: out-of-bounds "one[1]"
  all[i].parts[i].values[x] = 1;  // expect -G: out-of-bounds "values[4]"
  all[0].parts[x / 2].last = 1;   // expect -G: out-of-bounds "parts[2]"
  out[0] = all[i].words[x];       // expect -G: out-of-bounds "words[4]"
  all[i].far[i].values[x] = 1;    // expect -G: out-of-bounds "values[4]"
  out[1] = copy.rows[0][x];       // expect -G: out-of-bounds "rows[0][4]"
  out[2] = by_value(copy, x);
  all[i].set(i, x);
}
SCENARIO(bases_unions_and_pointers) { nested<<<1, 1>>>(unwritten(3), unwritten<Cell>(2), {}, 1, 4); }

SCENARIO(those_within_bounds) { nested<<<1, 1>>>(unwritten(3), unwritten<Cell>(2), {}, 1, 3); }

struct Packet {
  int count;
  int data[1];
};
union Views {
  int narrow[2][2];
  int flat[8];
};
struct Flags {
  int values[2];
  unsigned low : 4, high : 4;
};
struct Pair {
  int first[2], second[6];
};
struct Large {
  int first[4], rest[200];
};
struct Outer {
  Pair pair;
  __device__ int* data() { return pair.first; }
  __device__ __forceinline__ int* begin() { return pair.first; }
  __device__ __forceinline__ int& operator[](int i) { return begin()[i]; }
};
// clang-format off
struct Filled { int a[2] = {1, 2}; int b[2] = {3, 4}; int c = 5; };
// clang-format on

__global__ void neighbours(int* out, Packet* packet, Cell* given, int i, int x) {
  __shared__ Cell cells[3];
  __shared__ Views views[2];
  __shared__ Flags flags[2];
  __shared__ Outer outer;
  clear(cells), clear(views), clear(flags), clear(outer);
  int sum = packet->data[x] + packet[i].data[x];
  sum += views[i].flat[x] + views[i].narrow[0][i];
  sum += flags[i].high + flags[i].values[0];
  sum += cells[i].values[0] + cells[i].last + cells[i].rows[1][i] + cells[i].values[i];
  sum += (&cells[i].values[0])[x] + *(cells[i].values + x) + ((int*)&cells[i])[x];
  sum += reinterpret_cast<int*>(cells)[x] + cells[0].values[i];
  sum += outer.data()[x] + outer.begin()[x] + outer[x] + outer.pair.first[i];
  cells[0] = cells[i], sum += cells[i].values[1];
  int& last = cells[0].last;
  last = cells[0].values[3];
  int& own_last = cells[i].last;
  own_last = cells[i].values[3];
  Pair& pair = outer.pair;
  sum += pair.second[x] + outer.pair.first[i];
  Views& same = views[0];
  sum += same.flat[x] + views[0].narrow[0][i];
  Pair& recast = reinterpret_cast<Pair&>(cells);
  sum += recast.second[x] + cells[0].values[i];
  auto& [first, second] = outer.pair;
  sum += second[x] + outer.pair.first[i];
  Pair& behind = *reinterpret_cast<Pair*>(packet);
  sum += behind.second[x] + packet->data[i] + ((Pair*)given)->second[x] + given->values[i];
  Pair& over = *reinterpret_cast<Pair*>(given);
  sum += over.second[x] + given->values[i];
  Large large = {}, copy = large, other = {{large.first[i] + copy.first[i]}};
  sum += [=] { return other.first[i]; }();
  Filled filled[2];
  *out = sum + filled[i].b[i];
}
SCENARIO(members_beside_an_array) {
  int* out = unwritten(1);
  neighbours<<<1, 1>>>(out, (Packet*)zeros(16), (Cell*)zeros(13), 1, 5);
  CHECK(at(out, 0) == 4);
}
