// The structure of graphs: their nodes, edges and clones.
#include "cuda/client/graph.h"

#include <algorithm>

#include "cuda/client/device.h"

namespace gridmark::client {
namespace {

std::uint64_t last_node_id = 0;

bool has_node(const Nodes& nodes, const Node* node) {
  return std::find(nodes.begin(), nodes.end(), node) != nodes.end();
}

void remove_node(Nodes& nodes, const Node* node) {
  nodes.erase(std::remove(nodes.begin(), nodes.end(), node), nodes.end());
}

/// With no array, this gives only the number. An array's spare places are cleared.
cudaError_t give_nodes(const Api& api, const Nodes& nodes, Node** out, std::size_t* count) {
  if (out == nullptr || count == nullptr) return give(api, count, nodes.size());
  for (std::size_t i = 0; i < *count; ++i) out[i] = i < nodes.size() ? nodes[i] : nullptr;
  return give(api, count, std::min(*count, nodes.size()));
}

#if CUDART_VERSION >= 13000
/// Every edge is of the default kind.
cudaError_t give_nodes(const Api& api, const Nodes& nodes, Node** out, cudaGraphEdgeData* edges, std::size_t* count) {
  if (out != nullptr && edges != nullptr && count != nullptr) std::fill_n(edges, *count, cudaGraphEdgeData{});
  return give_nodes(api, nodes, out, count);
}
#endif

template <class Test>
Nodes nodes_where(const Graph& graph, Test test) {
  Nodes found;
  for (const auto& node : graph.nodes) {
    if (test(*node)) found.push_back(node.get());
  }
  return found;
}

cudaError_t check_edges(const Api& api, const Graph* graph, Node* const* from, Node* const* to, std::size_t count) {
  if (const cudaError_t error = check_handle(api, graph)) return error;
  if (count != 0 && (from == nullptr || to == nullptr)) return api.refuse(cudaErrorInvalidValue, "a list is null");
  for (std::size_t i = 0; i < count; ++i) {
    const std::array ends{from[i], to[i]};
    if (const cudaError_t error = check_dependencies(api, graph, ends.data(), ends.size())) return error;
  }
  return cudaSuccess;
}

cudaError_t check_not_capturing(const Api& api, const Graph& graph) {
  return graph.is_captured ? api.refuse(cudaErrorIllegalState, "the graph's capture has not ended") : cudaSuccess;
}

}  // namespace

std::set<const void*>& live_handles(HandleKind kind) {
  return instance<std::array<std::set<const void*>, 3>>()[static_cast<std::size_t>(kind)];
}

cudaError_t check_handle(const Api& api, HandleKind kind, const void* handle) {
  if (live_handles(kind).count(handle) != 0) return cudaSuccess;
  return api.refuse(cudaErrorInvalidValue, kind == HandleKind::graph ? "the graph was never created, or is destroyed"
                                           : kind == HandleKind::node
                                               ? "a node was never added, or is destroyed"
                                               : "the graph was never instantiated, or is destroyed");
}

cudaError_t check_dependencies(const Api& api, const Graph* graph, Node* const* nodes, std::size_t count) {
  if (const cudaError_t error = check_handle(api, graph)) return error;
  if (count != 0 && nodes == nullptr) return api.refuse(cudaErrorInvalidValue, "the list of dependencies is null");
  for (std::size_t i = 0; i < count; ++i) {
    if (const cudaError_t error = check_handle(api, nodes[i])) return error;
    if (nodes[i]->graph != graph) return api.refuse(cudaErrorInvalidValue, "a node belongs to another graph");
    if (std::find(nodes, nodes + i, nodes[i]) != nodes + i)
      return api.refuse(cudaErrorInvalidValue, "a node is named twice");
  }
  return cudaSuccess;
}

Node* add_node(Graph& graph, const Work& work, const Header& made_by, const Nodes& dependencies) {
  Node& node = *graph.nodes.emplace_back(std::make_unique<Node>());
  node.graph = &graph;
  node.work = work;
  node.made_by = made_by;
  node.dependencies = dependencies;
  node.id = ++last_node_id;
  return &node;
}

std::unique_ptr<Graph> clone_graph(const Graph& graph) {
  auto clone = std::make_unique<Graph>();
  for (const auto& original : graph.nodes) {
    Node* copy = add_node(*clone, original->work, original->made_by, original->dependencies);
    copy->copy_of = original->id;
    if (auto* child = std::get_if<ChildGraph>(&copy->work)) {
      child->graph = clone_graph(*child->graph);
      child->graph->is_child = true;
    }
  }
  for (const auto& copy : clone->nodes) {
    for (Node*& dependency : copy->dependencies) dependency = clone->nodes[position_of(*dependency)].get();
  }
  return clone;
}

Node* find_copy(const Graph& clone, const Node& original) {
  for (const auto& node : clone.nodes) {
    if (node->copy_of == original.id) return node.get();
    const auto* child = std::get_if<ChildGraph>(&node->work);
    if (Node* found = child != nullptr ? find_copy(*child->graph, original) : nullptr) return found;
  }
  return nullptr;
}

std::size_t position_of(const Node& node) {
  const auto& nodes = node.graph->nodes;
  const auto is_older = [&](const std::unique_ptr<Node>& other) { return other->id < node.id; };
  return std::partition_point(nodes.begin(), nodes.end(), is_older) - nodes.begin();
}

bool has_memory_nodes(const Graph& graph) {
  return std::any_of(graph.nodes.begin(), graph.nodes.end(), [](const std::unique_ptr<Node>& node) {
    return std::holds_alternative<Allocation>(node->work) || std::holds_alternative<Release>(node->work);
  });
}

void forget_graphs() {
  for (const HandleKind kind : {HandleKind::graph, HandleKind::node, HandleKind::executable})
    live_handles(kind).clear();
}

}  // namespace gridmark::client

using namespace gridmark;
using namespace gridmark::client;

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  const Api api(__func__);
  if (flags != 0) return api.refuse(cudaErrorInvalidValue, "its flags must be 0");
  if (const cudaError_t error = give(api, graph, nullptr)) return error;
  *graph = new Graph;
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, graph)) return error;
  if (const cudaError_t error = check_not_capturing(api, *graph)) return error;
  if (graph->is_child) return api.refuse(cudaErrorInvalidValue, "the graph belongs to a node of another graph");
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, graph)) return error;
  if (has_memory_nodes(*graph)) return api.refuse(cudaErrorNotSupported, "the graph allocates or frees memory");
  if (const cudaError_t error = give(api, clone, nullptr)) return error;
  *clone = clone_graph(*graph).release();
  return cudaSuccess;
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* copy, cudaGraphNode_t original, cudaGraph_t clone) {
  const Api api(__func__);
  if (check_handle(api, original) != cudaSuccess || check_handle(api, clone) != cudaSuccess) return last_error();
  Node* found = find_copy(*clone, *original);
  return found != nullptr ? give(api, copy, found)
                          : api.refuse(cudaErrorInvalidValue, "the graph has no copy of the node");
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, node)) return error;
  Graph& graph = *node->graph;
  if (const cudaError_t error = check_not_capturing(api, graph)) return error;
  for (const auto& other : graph.nodes) remove_node(other->dependencies, node);
  graph.nodes.erase(graph.nodes.begin() + position_of(*node));
  return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  constexpr std::array<cudaGraphNodeType, std::variant_size_v<Work>> kTypes{
      cudaGraphNodeTypeKernel,   cudaGraphNodeTypeMemcpy, cudaGraphNodeTypeMemset,    cudaGraphNodeTypeHost,
      cudaGraphNodeTypeGraph,    cudaGraphNodeTypeEmpty,  cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord,
      cudaGraphNodeTypeMemAlloc, cudaGraphNodeTypeMemFree};
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, node)) return error;
  return give(api, type, kTypes[node->work.index()]);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, graph)) return error;
  return give_nodes(api, nodes_where(*graph, [](const Node&) { return true; }), nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, graph)) return error;
  return give_nodes(api, nodes_where(*graph, [](const Node& node) { return node.dependencies.empty(); }), nodes, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         GRIDMARK_EDGE_DATA(cudaGraphEdgeData* edges) size_t* count) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, node)) return error;
  return give_nodes(api, node->dependencies, nodes, GRIDMARK_EDGE_DATA(edges) count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           GRIDMARK_EDGE_DATA(cudaGraphEdgeData* edges) size_t* count) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, node)) return error;
  const auto follows = [&](const Node& other) { return has_node(other.dependencies, node); };
  return give_nodes(api, nodes_where(*node->graph, follows), nodes, GRIDMARK_EDGE_DATA(edges) count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              GRIDMARK_EDGE_DATA(cudaGraphEdgeData* edges) size_t* count) {
  const Api api(__func__);
  if (const cudaError_t error = check_handle(api, graph)) return error;
  Nodes starts, ends;
  for (const auto& node : graph->nodes) {
    starts.insert(starts.end(), node->dependencies.begin(), node->dependencies.end());
    ends.resize(starts.size(), node.get());
  }
  std::size_t room = count != nullptr ? *count : 0;
  give_nodes(api, starts, from, &room);
  return give_nodes(api, ends, to, GRIDMARK_EDGE_DATA(edges) count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     GRIDMARK_EDGE_DATA(const cudaGraphEdgeData* /*data*/) size_t count) {
  const Api api(__func__);
  if (const cudaError_t error = check_edges(api, graph, from, to, count)) return error;
  for (std::size_t i = 0; i < count; ++i) {
    if (has_node(to[i]->dependencies, from[i])) return api.refuse(cudaErrorInvalidValue, "the edge exists already");
    to[i]->dependencies.push_back(from[i]);
  }
  return cudaSuccess;
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        GRIDMARK_EDGE_DATA(const cudaGraphEdgeData* /*data*/) size_t count) {
  const Api api(__func__);
  if (const cudaError_t error = check_edges(api, graph, from, to, count)) return error;
  for (std::size_t i = 0; i < count; ++i) {
    if (!has_node(to[i]->dependencies, from[i])) return api.refuse(cudaErrorInvalidValue, "there is no such edge");
    remove_node(to[i]->dependencies, from[i]);
  }
  return cudaSuccess;
}
}
