// Subscripts in a program's own headers. A finding is on the line of the call, or has no line.
#include "scenario.cuh"
#include "subscripts_in_headers/tiles.cuh"

__global__ void calls(int* out, int y, int x) {
  out[0] = called(y, x);          // expect -G: out-of-bounds "table[1][8]"
  out[1] = inlined(table, y, x);  // expect -G: out-of-bounds "rows[1][8]"
  out[2] = nested(table, y, x);   // expect -G: out-of-bounds "rows[1][8]"
  out[3] = AT(table, y, x);       // expect -G: out-of-bounds "table[1][8]"
}
SCENARIO(past_a_row_in_a_header) { calls<<<1, 1>>>(unwritten(4), 1, 8); }

SCENARIO(within_a_row_in_a_header) { calls<<<1, 1>>>(unwritten(4), 1, 7); }

SCENARIO(a_kernel_in_a_header) {  // expect -G: out-of-bounds "tile[1][8]"
  whole_kernel<<<1, 1>>>(unwritten(1), 1, 8);
}

SCENARIO(that_kernel_within_bounds) { whole_kernel<<<1, 1>>>(unwritten(1), 1, 7); }

__global__ void flat_call(int* out, int y, int i) { *out = flat(y, i) + table[y][y]; }
SCENARIO(flat_access_in_a_header) { flat_call<<<1, 1>>>(unwritten(1), 1, 12); }
