// expect: pass technique
// about: A callback works out the count, which a graph then copies into memory of its own.

__global__ void copy(const double* from, double* to, const size_t* count) {
  const size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < *count) to[i] = from[i];
}

struct Shape {
  size_t rows, cols, count;
};

static void multiply(void* data) {
  Shape* shape = static_cast<Shape*>(data);
  shape->count = shape->rows * shape->cols;
}

void copy_matrix(const double* in, double* out, int rows, int cols) {
  Shape* shape;
  cudaMallocHost(&shape, sizeof(Shape));
  shape->rows = rows;
  shape->cols = cols;
  cudaStream_t stream, other;
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  cudaLaunchHostFunc(stream, multiply, shape);

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  size_t* count;
  cudaMallocAsync(&count, sizeof(size_t), stream);
  cudaMemcpyAsync(count, &shape->count, sizeof(size_t), cudaMemcpyHostToDevice, stream);
  copy<<<(size_t(rows) * cols + 255) / 256, 256, 0, stream>>>(in, out, count);
  cudaFreeAsync(count, stream);
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);

  cudaDeviceSynchronize();
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  cudaStreamDestroy(other);
  cudaFreeHost(shape);
}
