// Executable graphs: making, updating and launching them.
#include "cuda/client/graph_executable.h"

#include <algorithm>

#include "cuda/client/callbacks.h"
#include "cuda/client/capture.h"
#include "cuda/client/device.h"
#include "cuda/client/graph_memory.h"
#include "cuda/client/streams.h"
#include "cuda/client/transfers.h"

namespace gridmark::client {
namespace {

cudaError_t instantiate_graph(const Api& api, Executable** out, const Graph* graph, unsigned long long flags) {
  if (check_handle(api, graph) != cudaSuccess || check_outside_callback(api) != cudaSuccess) return last_error();
  if (const cudaError_t error = give(api, out, nullptr)) return error;
  auto clone = clone_graph(*graph);
  const std::optional<GraphPlan> plan = plan_graph(*clone);
  if (!plan) return api.refuse(cudaErrorInvalidValue, "the graph's dependencies form a cycle");
  Executable& executable = *(*out = new Executable);
  executable.graph = std::move(clone);
  executable.plan = *plan;
  executable.flags = flags;
  while (executable.streams.size() + 1 < plan->streams) executable.streams.push_back(take_hidden_stream(api));
  while (executable.events.size() <= plan->events) executable.events.push_back(take_hidden_event(api));
  return cudaSuccess;
}

/// Nodes are paired in the order in which they were added.
cudaGraphExecUpdateResultInfo compare_shapes(const Graph& old, const Graph& fresh) {
  if (old.nodes.size() != fresh.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  for (std::size_t i = 0; i < old.nodes.size(); ++i) {
    Node &was = *old.nodes[i], &now = *fresh.nodes[i];
    if (was.work.index() != now.work.index()) return {cudaGraphExecUpdateErrorNodeTypeChanged, &now};
    if (!std::equal(was.dependencies.begin(), was.dependencies.end(), now.dependencies.begin(), now.dependencies.end(),
                    [](const Node* a, const Node* b) { return position_of(*a) == position_of(*b); })) {
      return {cudaGraphExecUpdateErrorTopologyChanged, &now};
    }
    if (const auto* child = std::get_if<ChildGraph>(&was.work)) {
      const auto inner = compare_shapes(*child->graph, *std::get<ChildGraph>(now.work).graph);
      if (inner.result != cudaGraphExecUpdateSuccess) return inner;
    }
  }
  return {cudaGraphExecUpdateSuccess};
}

/// The graphs have the same shape. The nodes stay where they are, since the plan points to them.
void take_work(Graph& old, const Graph& fresh) {
  for (std::size_t i = 0; i < old.nodes.size(); ++i) {
    Node &was = *old.nodes[i], &now = *fresh.nodes[i];
    was.made_by = now.made_by;
    if (const auto* child = std::get_if<ChildGraph>(&was.work)) {
      take_work(*child->graph, *std::get<ChildGraph>(now.work).graph);
    } else {
      was.work = now.work;
    }
  }
}

/// A fill repeats one byte, so any other pattern is uploaded.
cudaError_t run_fill(const Api& api, const cudaMemsetParams& fill, cudaStream_t stream) {
  const std::size_t width = fill.width * fill.elementSize, pitch = fill.height > 1 ? fill.pitch : width;
  const auto* element = reinterpret_cast<const unsigned char*>(&fill.value);
  if (std::equal(element + 1, element + fill.elementSize, element))
    return fill_in_stream(api, fill.dst, pitch, element[0], width, fill.height, stream);
  std::vector<std::byte> pattern(width * fill.height);
  for (std::size_t at = 0; at < pattern.size(); at += fill.elementSize)
    std::memcpy(&pattern[at], element, fill.elementSize);
  const call::CopyEnd to{call::Place::device, address_of(fill.dst), pitch},
      from{call::Place::host, address_of(pattern.data()), width};
  return copy_in_stream(api, copy_parameters(to, from, {width, fill.height, 1}, cudaMemcpyHostToDevice), stream);
}

cudaError_t run_node(Node& node, Handle handle) {
  const Api api(node.made_by.function.data(), node.made_by.stack);
  auto* const stream = from_bits<cudaStream_t>(handle);
  Work* work = &node.work;
  if (auto* kernel = std::get_if<KernelWork>(work)) {
    LaunchConfiguration shape = kernel->shape;
    shape.stream = stream;
    return launch(api, kernel->function, shape, kernel->arguments());
  }
  if (const auto* copy = std::get_if<cudaMemcpy3DParms>(work)) return copy_in_stream(api, *copy, stream);
  if (const auto* fill = std::get_if<cudaMemsetParams>(work)) return run_fill(api, *fill, stream);
  if (const auto* wait = std::get_if<EventWait>(work))
    return api.tell(call::WaitEvent{address_of(wait->event), handle});
  if (const auto* record = std::get_if<EventRecord>(work)) return record_event(api, record->event, handle);
  if (const auto* release = std::get_if<Release>(work)) return mark_free(api, *release->memory, handle);
  if (const auto* allocation = std::get_if<Allocation>(work)) mark_allocated(api, allocation->memory, handle);
  return cudaSuccess;
}

cudaError_t check_launchable(const Api& api, const Executable* executable, cudaStream_t stream) {
  if (check_handle(api, executable) != cudaSuccess || check_outside_callback(api) != cudaSuccess ||
      check_stream(api, stream) != cudaSuccess || check_not_captured(api, handle_of(stream)) != cudaSuccess) {
    return last_error();
  }
  if ((executable->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0) return cudaSuccess;
  for (const auto& node : executable->graph->nodes) {
    const auto* allocation = std::get_if<Allocation>(&node->work);
    if (allocation != nullptr && allocation->memory->allocated != nullptr)
      return api.refuse(cudaErrorInvalidValue, "memory that the graph allocated in its last launch has not been freed");
  }
  return cudaSuccess;
}

}  // namespace

Node* find_executable_node(const Api& api, const Executable* executable, const Node* node) {
  if (check_handle(api, executable) != cudaSuccess || check_handle(api, node) != cudaSuccess) return nullptr;
  Node* copy = find_copy(*executable->graph, *node);
  if (copy == nullptr) api.refuse(cudaErrorInvalidValue, "the node was not in the graph when that was instantiated");
  return copy;
}

cudaError_t replace_work(const Api& api, Node& node, const Work& work) {
  if (node.work.index() != work.index()) return api.refuse(cudaErrorInvalidValue, "the node is of another type");
  const auto* child = std::get_if<ChildGraph>(&node.work);
  if (child == nullptr) {
    const auto* kernel = std::get_if<KernelWork>(&node.work);
    const bool cooperative = kernel != nullptr && kernel->shape.cooperative;
    node.work = work;
    // A kernel's parameters do not include its attributes, which stay.
    if (cooperative) std::get<KernelWork>(node.work).shape.cooperative = true;
    return cudaSuccess;
  }
  const Graph& fresh = *std::get<ChildGraph>(work).graph;
  if (compare_shapes(*child->graph, fresh).result != cudaGraphExecUpdateSuccess)
    return api.refuse(cudaErrorInvalidValue, "the new child graph has other nodes or edges than the old one");
  take_work(*child->graph, fresh);
  return cudaSuccess;
}

}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return instantiate_graph(Api(__func__), executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return instantiate_graph(Api(__func__), executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  const Api api(__func__);
  if (parameters == nullptr) return api.refuse(cudaErrorInvalidValue, "its parameters are null");
  const cudaError_t error = instantiate_graph(api, executable, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out = error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return error;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, executable)) return error;
  return give(api, flags, executable->flags & ~cudaGraphInstantiateFlagUpload);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, executable)) return error;
  give_back_hidden(executable->streams, executable->events);
  delete executable;
  return cudaSuccess;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* result) {
  const Api api(__func__);
  if (check_handle(api, executable) != cudaSuccess || check_handle(api, graph) != cudaSuccess) return last_error();
  if (const cudaError_t error = give(api, result, compare_shapes(*executable->graph, *graph))) return error;
  // This is no finding, since right code tries an update and instantiates the graph again if that fails.
  if (result->result != cudaGraphExecUpdateSuccess) return last_error() = cudaErrorGraphExecUpdateFailure;
  take_work(*executable->graph, *graph);
  return cudaSuccess;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled) {
  const Api api(__func__);
  Node* copy = find_executable_node(api, executable, node);
  return copy == nullptr ? last_error() : give(api, &copy->enabled, enabled != 0);
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* enabled) {
  const Api api(__func__);
  const Node* copy = find_executable_node(api, executable, node);
  return copy == nullptr ? last_error() : give(api, enabled, copy->enabled ? 1U : 0U);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, executable)) return error;
  return check_stream(api, stream);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const CallStack stack = current_stack();
  std::optional<Api> api(std::in_place, __func__, stack);
  if (const cudaError_t error = check_launchable(*api, executable, stream)) return error;
  const Handle origin = handle_of(stream), end = executable->events.back();
  // The launches of one executable follow each other, in whichever streams they are.
  if (executable->latest_stream.value_or(origin) != origin) api->tell(call::WaitEvent{end, origin});
  cudaError_t first_error = cudaSuccess;
  for (const GraphPlan::Step& step : executable->plan.steps) {
    const Handle handle = step.stream == 0 ? origin : executable->streams[step.stream - 1];
    for (const std::size_t event : step.awaited_events) api->tell(call::WaitEvent{executable->events[event], handle});
    if (step.node != nullptr && step.node->enabled) {
      const auto* callback = std::get_if<cudaHostNodeParams>(&step.node->work);
      if (callback != nullptr) api.reset();
      const cudaError_t error =
          callback != nullptr ? run_callback(step.node->made_by, handle, *callback) : run_node(*step.node, handle);
      if (callback != nullptr) api.emplace(__func__, stack);
      if (first_error == cudaSuccess) first_error = error;
    }
    if (step.recorded_event != GraphPlan::kNoEvent)
      api->tell(call::RecordEvent{executable->events[step.recorded_event], handle});
  }
  api->tell(call::RecordEvent{end, origin});
  executable->latest_stream = origin;
  return first_error;
}
}
