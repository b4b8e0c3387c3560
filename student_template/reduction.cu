// Lab: reduction
//
// Leave in[0] + ... + in[n - 1] in total[0]. Both are in device memory, and total[0] arrives
// unwritten. n is at least 1, and need not be a multiple of your block's size.
//
// labs/reduction/README.md leads you there in steps, and says what is graded.
// Check your work with: gridmark check reduction.cu

__global__ void sum_kernel(const float* in, float* total, int n) {
  // TODO 1: add up this thread's elements. What does a thread beyond the end contribute?
  // TODO 2: combine the block's values as a tree. Where must threads wait for one another?
  // TODO 3: add the block's sum to total[0], once.
}

void sum(const float* in, float* total, int n) {
  // TODO 4: give total[0] its starting value.
  // TODO 5: choose a block, and a grid that covers every n.
  sum_kernel<<<1, 1>>>(in, total, n);
}
