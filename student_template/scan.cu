// Lab: scan
//
// Leave in[0] + ... + in[i] in out[i], for every i below n. Sums wrap around, as unsigned
// arithmetic does. Both arrays are in device memory. n is at least 1, and need not be a
// multiple of your tile's size.
//
// labs/scan/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check scan.cu

__global__ void scan_kernel(const unsigned* in, unsigned* out, int n) {
  // TODO 1: read a tile of `in`. What stands in for the elements beyond the end?
  // TODO 2: scan the tile on the chip. Where must threads wait for one another?
  // TODO 3: write the tile to `out`, and keep its total where a later launch can find it.
}

void scan(const unsigned* in, unsigned* out, int n) {
  // TODO 4: choose a block, and a grid that covers every n.
  scan_kernel<<<1, 1>>>(in, out, n);
  // TODO 5: work out the sum of all that comes before each tile, however many tiles there are.
  // TODO 6: add that sum to each element of the tile.
}
