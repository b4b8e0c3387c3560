// Lab: histogram
//
// For each of the 256 values v, leave in bins[v] how many of the n bytes of `data` equal v.
// Both arrays are in device memory, and `bins` arrives unwritten. n is at least 1, and need
// not be a multiple of your block's size.
//
// labs/histogram/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check histogram.cu

__global__ void histogram_kernel(const unsigned char* data, unsigned* bins, int n) {
  // TODO 1: give the block bins of its own in shared memory, and clear them.
  // TODO 2: count the block's bytes into them. Which threads can meet at one bin?
  // TODO 3: add the block's counts to `bins`. Where must threads wait for one another?
}

void histogram(const unsigned char* data, unsigned* bins, int n) {
  // TODO 4: give `bins` its starting values.
  // TODO 5: choose a block and a grid. How many bytes make a block's own bins worth their cost?
  histogram_kernel<<<1, 1>>>(data, bins, n);
}
