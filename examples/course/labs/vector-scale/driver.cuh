// The staff's launch of the student's kernel. The grid has about a quarter as many threads as there are elements.
__global__ void scale(float* x, float factor, int n);

void launch_scale(float* x, float factor, int n) { scale<<<(n + 1023) / 1024, 256>>>(x, factor, n); }
