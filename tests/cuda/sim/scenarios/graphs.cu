// Graphs order work as their edges and streams say, and no further.
#include <initializer_list>

#include "scenario.cuh"

__global__ void set(int* data, int value) { data[threadIdx.x] = value; }
__global__ void add(int* to, const int* from) { to[threadIdx.x] += from[threadIdx.x]; }

static cudaStream_t new_stream() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  return stream;
}

static void follow(cudaStream_t later, cudaStream_t earlier) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, earlier);
  cudaStreamWaitEvent(later, event);
}

static cudaStream_t begin_capture() {
  const cudaStream_t stream = new_stream();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  return stream;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph, 0);
  return executable;
}

static cudaGraphExec_t end_capture(cudaStream_t stream) {
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
  return instantiate(graph);
}

static cudaGraph_t new_graph() {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  return graph;
}

static void add_kernel(cudaGraph_t graph, void (*kernel)(int*), int* data) {
  void* argument = &data;
  const cudaKernelNodeParams launch{reinterpret_cast<void*>(kernel), 1, 1, 0, &argument, nullptr};
  cudaGraphNode_t node;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
}

static int* pinned(int count) {
  int* memory;
  cudaMallocHost(&memory, count * sizeof(int));
  for (int i = 0; i < count; ++i) memory[i] = i;
  return memory;
}

static void count_up(void* number) { ++*static_cast<int*>(number); }

__global__ void set_in_branch(int* data) { data[0] = 1; }  // expect: race

SCENARIO(branches_of_a_capture_share_an_array) {
  int *a = zeros(4), *b = counting(4);
  const cudaStream_t stream = begin_capture(), side = new_stream();
  follow(side, stream);
  set_in_branch<<<1, 1, 0, stream>>>(a);
  cudaMemcpyAsync(b, a, 16, cudaMemcpyDeviceToDevice, side);
  follow(stream, side);
  cudaGraphLaunch(end_capture(stream), stream);
}

SCENARIO(branches_are_joined_in_every_launch) {
  int *a = zeros(4), *b = zeros(4), *sum = zeros(4);
  const cudaStream_t stream = begin_capture(), side = new_stream();
  for (int i = 0; i < 3; ++i) {
    follow(side, stream);
    set<<<1, 4, 0, stream>>>(a, i);
    set<<<1, 4, 0, side>>>(b, 10);
    follow(stream, side);
    add<<<1, 4, 0, stream>>>(sum, a);
    add<<<1, 4, 0, stream>>>(sum, b);
  }
  const cudaGraphExec_t executable = end_capture(stream);
  for (const cudaStream_t in : {stream, stream, side, cudaStream_t(), stream}) cudaGraphLaunch(executable, in);
  CHECK(at(sum, 3) == 5 * 33);
}

__global__ void set_without_edge(int* data) { data[0] = 1; }  // expect: race

SCENARIO(an_edge_is_missing) {
  int *a = zeros(4), *c = zeros(4);
  const cudaGraph_t graph = new_graph();
  cudaGraphNode_t copy;
  add_kernel(graph, set_without_edge, a);
  cudaGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, c, a, 16, cudaMemcpyDefault);
  cudaGraphLaunch(instantiate(graph), nullptr);
}

__global__ void set_beside_download(int* data) { data[0] = 1; }  // expect: race

SCENARIO(a_download_does_not_hide_a_missing_edge) {
  int *a = zeros(4), host[4];
  const cudaGraph_t graph = new_graph();
  cudaGraphNode_t copy;
  cudaGraphAddMemcpyNode1D(&copy, graph, nullptr, 0, host, a, 16, cudaMemcpyDefault);
  add_kernel(graph, set_beside_download, a);
  cudaGraphLaunch(instantiate(graph), nullptr);
  cudaDeviceSynchronize();
}

// Each node copies what one of its dependencies wrote.
static void launch_random_graph(unsigned seed) {
  constexpr int kNodes = 12;
  int* data = counting(kNodes * kNodes);
  const cudaGraph_t graph = new_graph();
  cudaGraphNode_t nodes[kNodes];
  for (int i = 0; i < kNodes; ++i) {
    cudaGraphNode_t before[kNodes];
    int count = 0, last = -1;
    for (int j = 0; j < i; ++j) {
      seed = seed * 1664525 + 1013904223;
      if (seed >> 30 == 0) before[count++] = nodes[j];
      if (seed >> 30 == 0 && (last < 0 || (seed >> 29 & 1) != 0)) last = j;
    }
    int* own = data + i * kNodes;
    cudaGraphAddMemcpyNode1D(&nodes[i], graph, before, count, own, last < 0 ? own + 1 : data + last * kNodes, 4,
                             cudaMemcpyDefault);
  }
  const cudaGraphExec_t executable = instantiate(graph);
  cudaGraphLaunch(executable, nullptr);
  cudaGraphLaunch(executable, nullptr);
  cudaGraphExecDestroy(executable);
}

SCENARIO(every_edge_of_random_graphs_orders_its_nodes) {
  for (unsigned seed = 0; seed < 20; ++seed) launch_random_graph(seed);
}

__global__ void set_in_other_graph(int* data) { data[0] = 1; }  // expect: race

SCENARIO(two_executables_run_at_once) {
  int *a = zeros(4), *b = counting(4);
  const cudaStream_t writer = begin_capture();
  set_in_other_graph<<<1, 1, 0, writer>>>(a);
  const cudaGraphExec_t writes = end_capture(writer);
  const cudaStream_t reader = begin_capture();
  cudaMemcpyAsync(b, a, 16, cudaMemcpyDeviceToDevice, reader);
  const cudaGraphExec_t reads = end_capture(reader);
  cudaGraphLaunch(writes, writer);
  cudaGraphLaunch(reads, reader);
}

SCENARIO(a_result_is_read_before_the_graph_ends) {
  int *host = pinned(4), *device = counting(4);
  const cudaStream_t stream = begin_capture();
  cudaMemcpyAsync(host, device, 16, cudaMemcpyDeviceToHost, stream);
  cudaGraphLaunch(end_capture(stream), stream);
  CHECK(host[3] == 3);  // expect: race "the host reads"
}

SCENARIO(a_captured_launch_has_too_many_threads) {
  int* data = zeros(2048);
  const cudaStream_t stream = begin_capture();
  set<<<1, 2048, 0, stream>>>(data, 1);  // expect: launch-error
  cudaGraphLaunch(end_capture(stream), stream);
}

SCENARIO(a_launch_forgets_the_captured_stream) {
  int* data = zeros(4);
  const cudaStream_t stream = begin_capture();
  set<<<1, 4>>>(data, 1);  // expect: api-error warning "default stream"
  set<<<1, 4, 0, stream>>>(data, 2);
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
}

SCENARIO(an_update_may_fail) {
  int* data = zeros(4);
  const cudaStream_t stream = begin_capture();
  set<<<1, 4, 0, stream>>>(data, 1);
  cudaGraphExecUpdateResultInfo result;
  CHECK(cudaGraphExecUpdate(end_capture(stream), new_graph(), &result) == cudaErrorGraphExecUpdateFailure);
}

// The limit is 5,000 calls.
SCENARIO(a_chain_costs_one_call_more_than_its_nodes) {
  int *sum = zeros(4), *step = counting(4);
  const cudaStream_t stream = begin_capture();
  for (int i = 0; i < 9; ++i) add<<<1, 4, 0, stream>>>(sum, step);
  const cudaGraphExec_t executable = end_capture(stream);
  for (int i = 0; i < 490; ++i) cudaGraphLaunch(executable, stream);
  CHECK(at(sum, 1) == 9 * 490);
}

// The limit is 64 MB.
SCENARIO(a_captured_loop_reuses_the_memory_that_it_frees) {
  int* sum = zeros(4);
  const cudaStream_t stream = begin_capture();
  for (int i = 0; i < 100; ++i) {
    int* scratch;
    cudaMallocAsync(&scratch, 1 << 20, stream);
    set<<<1, 4, 0, stream>>>(scratch, i);
    add<<<1, 4, 0, stream>>>(sum, scratch);
    cudaFreeAsync(scratch, stream);
  }
  const cudaGraphExec_t executable = end_capture(stream);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(executable, stream);
  CHECK(at(sum, 3) == 2 * 4950);
}

SCENARIO(branches_do_not_share_freed_memory) {
  const cudaStream_t stream = begin_capture(), side = new_stream();
  follow(side, stream);
  for (const cudaStream_t branch : {stream, side}) {
    int* scratch;
    cudaMallocAsync(&scratch, 16, branch);
    set<<<1, 4, 0, branch>>>(scratch, branch == side);
    cudaFreeAsync(scratch, branch);
  }
  follow(stream, side);
  cudaGraphLaunch(end_capture(stream), stream);
}

SCENARIO(a_graph_uses_memory_after_it_frees_it) {
  int* scratch;
  const cudaStream_t stream = begin_capture();
  cudaMallocAsync(&scratch, 16, stream);
  cudaFreeAsync(scratch, stream);
  set<<<1, 4, 0, stream>>>(scratch, 1);  // expect: out-of-bounds "after it is freed"
  cudaGraphLaunch(end_capture(stream), stream);
}

SCENARIO(memory_that_a_graph_has_freed_is_copied) {
  int *scratch, host[4];
  const cudaStream_t stream = begin_capture();
  cudaMallocAsync(&scratch, 16, stream);
  set<<<1, 4, 0, stream>>>(scratch, 1);
  cudaFreeAsync(scratch, stream);
  cudaGraphLaunch(end_capture(stream), stream);
  cudaMemcpy(host, scratch, 16, cudaMemcpyDeviceToHost);  // expect: out-of-bounds "after it is freed"
}

SCENARIO(memory_is_used_before_its_graph_is_launched) {
  int* scratch;
  const cudaStream_t stream = begin_capture();
  cudaMallocAsync(&scratch, 16, stream);
  end_capture(stream);
  set<<<1, 4>>>(scratch, 1);  // expect: out-of-bounds "before the node"
}

SCENARIO(a_branch_does_not_wait_for_the_allocation) {
  int* scratch;
  const cudaStream_t stream = begin_capture(), side = new_stream();
  follow(side, stream);
  cudaMallocAsync(&scratch, 16, stream);
  set<<<1, 4, 0, side>>>(scratch, 1);  // expect: race "may run before"
  follow(stream, side);
  cudaFreeAsync(scratch, stream);
  cudaGraphLaunch(end_capture(stream), stream);
}

SCENARIO(the_free_does_not_wait_for_a_branch) {
  int* scratch;
  const cudaStream_t stream = begin_capture(), side = new_stream();
  cudaMallocAsync(&scratch, 16, stream);
  follow(side, stream);
  set<<<1, 4, 0, side>>>(scratch, 1);
  cudaFreeAsync(scratch, stream);  // expect: race "may still be using"
  follow(stream, side);
  cudaGraphLaunch(end_capture(stream), stream);
}

SCENARIO(memory_outlives_its_graph_until_it_is_freed) {
  int* scratch;
  const cudaStream_t stream = begin_capture();
  cudaMallocAsync(&scratch, 16, stream);
  set<<<1, 4, 0, stream>>>(scratch, 1);
  const cudaGraphExec_t executable = end_capture(stream);
  for (int i = 0; i < 3; ++i) {
    cudaGraphLaunch(executable, stream);
    add<<<1, 4, 0, stream>>>(scratch, scratch);
    CHECK(at(scratch, 3) == 2);
    CHECK((i == 1 ? cudaFree(scratch) : cudaFreeAsync(scratch, stream)) == cudaSuccess);
  }
  cudaGraphExecDestroy(executable);
}

__global__ void count_launches(int* count) { ++*count; }  // expect: uninitialized-read warning

SCENARIO(a_graphs_memory_keeps_no_values_between_launches) {
  int* count;
  const cudaStream_t stream = begin_capture();
  cudaMallocAsync(&count, 4, stream);
  const cudaGraphExec_t executable = end_capture(stream);
  for (int i = 0; i < 2; ++i) {
    cudaGraphLaunch(executable, stream);
    if (i == 0) set<<<1, 1, 0, stream>>>(count, 0);
    count_launches<<<1, 1, 0, stream>>>(count);
    cudaFreeAsync(count, stream);
  }
}

SCENARIO(a_host_node_lacks_its_edge_to_an_upload) {
  int *host = pinned(4), *device = counting(4);
  const cudaStream_t stream = begin_capture(), side = new_stream();
  follow(side, stream);
  cudaLaunchHostFunc(side, count_up, host);
  cudaMemcpyAsync(device, host, 16, cudaMemcpyHostToDevice, stream);  // expect: race
  follow(stream, side);
  cudaGraphLaunch(end_capture(stream), stream);
}

SCENARIO(a_host_node_works_between_copies) {
  int *host = pinned(4), *device = counting(4);
  const cudaStream_t stream = begin_capture();
  cudaMemcpyAsync(host, device, 16, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(stream, count_up, host);
  cudaMemcpyAsync(device, host, 16, cudaMemcpyHostToDevice, stream);
  const cudaGraphExec_t executable = end_capture(stream);
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(executable, stream);
  CHECK(at(device, 0) == 3);
}

__global__ void set_in_own_stream(int* data) { data[0] = 1; }  // expect: race

SCENARIO(the_per_thread_stream_does_not_wait_for_others) {
  int *a = zeros(4), *b = counting(4);
  set_in_own_stream<<<1, 1, 0, new_stream()>>>(a);
  cudaMemcpyAsync(b, a, 16, cudaMemcpyDeviceToDevice, cudaStreamPerThread);
}

SCENARIO(a_launch_asks_for_clusters) {
  cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t configuration{2, 4, 0, nullptr, &cluster, 1};
  cudaLaunchKernelEx(&configuration, set, zeros(4), 1);  // expect: unsupported "clusters"
}
