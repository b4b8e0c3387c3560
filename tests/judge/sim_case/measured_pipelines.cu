// The transpose of one row, which goes through the host in four chunks. Its length chooses how they are queued.
#include <cstdlib>

enum Way { kStreams, kOneStream, kPageable, kWaits, kEvents, kEmptyKernel, kJunkCopies, kSynchronous };
constexpr int kChunks = 4, kWays = 16;

__global__ void pass_on(const float* in, float* out, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) out[i] = in[i];
}

void transpose(const float* in, float* out, int rows, int cols) {
  const int n = rows * cols, chunk = n / kChunks, way = chunk % kWays;
  const size_t bytes = chunk * sizeof(float);
  float *host, *before, *after, *junk;
  if (way == kPageable) {
    host = static_cast<float*>(malloc(3 * kChunks * bytes));
  } else {
    cudaMallocHost(&host, 3 * kChunks * bytes);
  }
  for (float** array : {&before, &after, &junk}) cudaMalloc(array, kChunks * bytes);
  cudaStream_t streams[kChunks];
  for (cudaStream_t& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaEvent_t done;
  cudaEventCreate(&done);

  const bool has_one_stream = way == kOneStream || way == kEmptyKernel || way == kJunkCopies;
  for (int k = 0, at = 0; k < kChunks; ++k, at += chunk) {
    const cudaStream_t stream = streams[has_one_stream ? 0 : k];
    const auto copy = [&](float* to, const float* from) {
      if (way == kSynchronous) return cudaMemcpy(to + at, from + at, bytes, cudaMemcpyDefault);
      return cudaMemcpyAsync(to + at, from + at, bytes, cudaMemcpyDefault, stream);
    };
    if (way == kEvents && k > 0) cudaStreamWaitEvent(stream, done);
    copy(host, in);
    copy(before, host);
    pass_on<<<(chunk + 255) / 256, 256, 0, stream>>>(before + at, after + at, chunk);
    if (way == kSynchronous) continue;
    copy(host + n, after);
    copy(out, host + n);
    if (way == kEvents) cudaEventRecord(done, stream);
    if (way == kWaits) cudaStreamSynchronize(stream);
    if (way == kEmptyKernel) pass_on<<<1, 256, 0, streams[1]>>>(in, junk, 1);
    if (way == kJunkCopies) cudaMemcpyAsync(junk, in, bytes, cudaMemcpyDefault, streams[1]);
    if (way == kJunkCopies) cudaMemcpyAsync(host + 2 * n, junk, bytes, cudaMemcpyDefault, streams[1]);
  }
  cudaDeviceSynchronize();
  if (way == kSynchronous) cudaMemcpy(out, after, kChunks * bytes, cudaMemcpyDefault);

  cudaEventDestroy(done);
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  for (float* array : {before, after, junk}) cudaFree(array);
  way == kPageable ? free(host) : void(cudaFreeHost(host));
}
