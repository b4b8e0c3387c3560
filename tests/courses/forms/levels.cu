#include <algorithm>
#include <cstdio>
#include <vector>

template <class T>
std::vector<T> fetched(const T* array, int count) {
  std::vector<T> copy(count);
  cudaMemcpy(copy.data(), array, count * sizeof(T), cudaMemcpyDeviceToHost);
  return copy;
}

__global__ void begin(int* depth, int n, int source) {
  const int v = blockIdx.x * 64 + threadIdx.x;
  if (v < n) depth[v] = v == source ? 0 : -1;
}

__global__ void expand(const int* row_start, const int* col, int* depth, int n, int level, int* grew) {
  const int v = blockIdx.x * 64 + threadIdx.x;
  if (v >= n || atomicAdd(&depth[v], 0) != level) return;
  for (int i = row_start[v]; i < row_start[v + 1]; ++i) {
    if (atomicCAS(&depth[col[i]], -1, level + 1) == -1) atomicExch(grew, 1);
  }
}

__global__ void copy(const int* from, int* to, int n, bool only_reached) {
  const int v = blockIdx.x * 64 + threadIdx.x;
  if (v < n && (from[v] >= 0 || !only_reached)) to[v] = from[v];
}

int* allocated(int count) {
  int* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(int));
  return memory;
}

void pass_reading_a_flag(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  int* grew = allocated(1);
  begin<<<(n + 63) / 64, 64>>>(depth, n, source);
  for (int level = 0; level == 0 || fetched(grew, 1)[0] != 0; ++level) {
    cudaMemset(grew, 0, sizeof(int));
    expand<<<(n + 63) / 64, 64>>>(row_start, col, depth, n, level, grew);
  }
  cudaFree(grew);
}

__global__ void expand_plainly(const int* row_start, const int* col, int* depth, int n, int level, int* grew,
                               bool by_vertex) {
  const int v = blockIdx.x * 64 + threadIdx.x;
  if (v >= n || depth[v] != level) return;
  for (int i = row_start[v]; i < row_start[v + 1]; ++i) {
    if (depth[col[i]] != -1) continue;
    depth[col[i]] = level + 1;
    *grew = by_vertex ? v + 1 : 1;
  }
}

void search_plainly(const int* row_start, const int* col, int* depth, int n, int source, bool by_vertex) {
  int* grew = allocated(1);
  begin<<<(n + 63) / 64, 64>>>(depth, n, source);
  for (int level = 0; level == 0 || fetched(grew, 1)[0] != 0; ++level) {
    cudaMemset(grew, 0, sizeof(int));
    expand_plainly<<<(n + 63) / 64, 64>>>(row_start, col, depth, n, level, grew, by_vertex);
  }
  cudaFree(grew);
}

void pass_with_benign_races(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  search_plainly(row_start, col, depth, n, source, false);
}

void wrong_beside_benign_races(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  search_plainly(row_start, col, depth, n, source, false);
  cudaMemset(depth + source, 1, sizeof(int));
}

void race_of_two_values(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  search_plainly(row_start, col, depth, n, source, true);
}

void race_where_none_is_allowed(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  search_plainly(row_start, col, depth, n, source, false);
}

void pass_printing_the_graph(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  for (const int target : fetched(col, edges)) std::printf("%d ", target);
  pass_reading_a_flag(row_start, col, depth, n, edges, source);
}

void pass_searching_the_depths(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  int* grew = allocated(1);
  begin<<<(n + 63) / 64, 64>>>(depth, n, source);
  for (int level = 0;; ++level) {
    const std::vector<int> known = fetched(depth, n);
    if (std::count(known.begin(), known.end(), level) == 0) break;
    expand<<<(n + 63) / 64, 64>>>(row_start, col, depth, n, level, grew);
  }
  cudaFree(grew);
}

// Unwritten memory reads as -1, which is the right depth of the vertices that it leaves out.
void wrong_leaving_the_unreached(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  int* own = allocated(n);
  pass_reading_a_flag(row_start, col, own, n, edges, source);
  copy<<<(n + 63) / 64, 64>>>(own, depth, n, true);
  cudaFree(own);
}

void forbidden_on_the_host(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  const std::vector<int> starts = fetched(row_start, n + 1), targets = fetched(col, edges);
  std::vector<int> found(n, -1), queue{source};
  found[source] = 0;
  for (size_t next = 0; next < queue.size(); ++next) {
    for (int i = starts[queue[next]]; i < starts[queue[next] + 1]; ++i) {
      if (found[targets[i]] >= 0) continue;
      found[targets[i]] = found[queue[next]] + 1;
      queue.push_back(targets[i]);
    }
  }
  cudaMemcpy(depth, found.data(), n * sizeof(int), cudaMemcpyHostToDevice);
}

void forbidden_behind_a_kernel_and_a_flag(const int* row_start, const int* col, int* depth, int n, int edges,
                                          int source) {
  int* own = allocated(n);
  begin<<<1, 1>>>(own, n, source);
  std::printf("%d\n", fetched(own, 1)[0]);
  forbidden_on_the_host(row_start, col, own, n, edges, source);
  copy<<<(n + 63) / 64, 64>>>(own, depth, n, false);
  cudaFree(own);
}

void pass_planning_from_the_rows(const int* row_start, const int* col, int* depth, int n, int edges, int source) {
  const std::vector<int> starts = fetched(row_start, n + 1);
  std::vector<int> rebuilt(n + 1);
  for (int v = n - 1; v >= 0; --v) rebuilt[v] = rebuilt[v + 1] - (starts[v + 1] - starts[v]);
  for (int& start : rebuilt) start += edges;
  int* own = allocated(n + 1);
  cudaMemcpy(own, rebuilt.data(), (n + 1) * sizeof(int), cudaMemcpyHostToDevice);
  pass_reading_a_flag(own, col, depth, n, edges, source);
  cudaFree(own);
}

void wrong_starting_from_unwritten_memory(const int* row_start, const int* col, int* depth, int n, int edges,
                                          int source) {
  int *own = allocated(n), *grew = allocated(1);
  cudaMemset(own + source, 0, sizeof(int));
  for (int level = 0; level == 0 || fetched(grew, 1)[0] != 0; ++level) {
    cudaMemset(grew, 0, sizeof(int));
    expand<<<(n + 63) / 64, 64>>>(row_start, col, own, n, level, grew);
  }
  copy<<<(n + 63) / 64, 64>>>(own, depth, n, false);
  cudaFree(own);
  cudaFree(grew);
}
