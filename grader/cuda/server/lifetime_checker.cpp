#include "cuda/server/lifetime_checker.h"

#include <fmt/format.h>

namespace gridmark {
namespace {

/// A run can look up only so many lines, and leaks must leave enough for errors.
constexpr std::size_t kMostLeakSites = 16;
constexpr std::string_view kStreamOrderedMemory = "stream-ordered memory";

constexpr const char* kGraphMemoryHelp =
    "a graph's memory exists only from its allocation node until it is freed: make all that uses it follow that node, "
    "and make the free follow all that uses it";

struct Leak {
  std::uint64_t count = 0, bytes = 0;
};

}  // namespace

void LifetimeChecker::allocated(MemoryRange range, Queued queued, const Message& call) {
  if (range.bytes == 0) return;
  Memory& memory = allocations_[range.base] = {range.bytes, call.header.stack};
  if (queued == Queued::no) return;
  memory.allocation = order_.current();
  has_stream_ordered_ = true;
}

void LifetimeChecker::allocated_array(Handle array, std::uint64_t bytes, const Message& call) {
  arrays_[array] = {bytes, call.header.stack};
}

void LifetimeChecker::reserved_for_graph(Address allocation) {
  const auto found = allocations_.find(allocation);
  if (found == allocations_.end()) return;
  // It is the graph's, and so no leak of the program's.
  found->second.is_of_graph = found->second.kept = has_stream_ordered_ = true;
}

bool LifetimeChecker::allocated_by_graph(Address allocation, const Message& call) {
  const auto found = allocations_.find(allocation);
  if (found == allocations_.end()) return false;
  Memory& memory = found->second;
  memory.stack = call.header.stack;
  memory.allocation = order_.current();
  memory.release.reset();
  memory.uses.clear();
  return true;
}

void LifetimeChecker::freed_graph_memory(Address allocation, Queued queued, const Message& call) {
  const auto found = allocations_.find(allocation);
  if (found == allocations_.end()) return;
  Memory& memory = found->second;
  check_free(memory, queued, call);
  memory.allocation.reset();
  memory.release = {queued == Queued::yes ? std::optional(order_.current()) : std::nullopt, call.header};
  memory.uses.clear();
}

bool LifetimeChecker::needs_uses() const {
  return !textures_.empty() || (!allocations_.empty() && (order_.has_streams() || has_stream_ordered_));
}

void LifetimeChecker::uses_memory(Address address, Handle stream, const Message& call) {
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return;
  auto& [base, memory] = *std::prev(after);
  if (address - base >= memory.bytes) return;
  if (memory.is_of_graph && !memory.allocation) return report_unallocated(memory, call);
  check_follows_allocation(memory, call);
  memory.uses[stream] = {order_.current(), call.header};
}

void LifetimeChecker::uses_texture(Handle texture, Handle stream, const Message& call) {
  if (const auto found = textures_.find(texture); found != textures_.end())
    found->second[stream] = {order_.current(), call.header};
}

void LifetimeChecker::check_follows_allocation(const Memory& memory, const Message& call) {
  if (!memory.allocation || order_.precedes_current(*memory.allocation)) return;
  const int allocation_line = locate_(memory.stack);
  log_.add({FindingKind::race, SeverityRule::error, locate_(call.header.stack), allocation_line, kStreamOrderedMemory},
           1, [&] {
             return Wording{
                 fmt::format("{} may run before {}{} has allocated its memory, since nothing "
                             "orders their streams",
                             name_of(call.header), memory.is_of_graph ? "the graph's node" : "cudaMallocAsync",
                             on_line(allocation_line)),
                 memory.is_of_graph
                     ? kGraphMemoryHelp
                     : "the memory exists only once the allocating stream gets to the call: use it on that "
                       "stream, or make the other wait with cudaStreamWaitEvent",
                 "another stream needs it", "one stream allocates it"};
           });
}

bool LifetimeChecker::is_stream_ordered(Address allocation) const {
  const auto found = allocations_.find(allocation);
  return found != allocations_.end() && found->second.allocation && !found->second.is_of_graph;
}

void LifetimeChecker::freed(Address allocation, Queued queued, const Message& call) {
  if (const auto entry = allocations_.extract(allocation)) check_free(entry.mapped(), queued, call);
}

void LifetimeChecker::check_free(const Memory& memory, Queued queued, const Message& call) {
  const char* const help = memory.is_of_graph ? kGraphMemoryHelp
                           : queued == Queued::yes
                               ? "cudaFreeAsync waits only for its own stream: free on the stream that uses the memory "
                                 "last, or make it wait with cudaStreamWaitEvent"
                               : "cudaFree waits for nothing if the memory is from cudaMallocAsync: wait for the "
                                 "stream first, or free with cudaFreeAsync on it";
  bool too_early = false;
  for (const auto& [stream, use] : memory.uses) {
    if (queued == Queued::yes ? order_.precedes_current(use.operation) : order_.is_awaited(use.operation)) continue;
    report_early_free(use.call, call.header, help);
    too_early = true;
  }
  if (queued == Queued::yes && !too_early) check_follows_allocation(memory, call);
}

void LifetimeChecker::report_early_free(const Header& use, const Header& free, const char* help) {
  const int use_line = locate_(use.stack);
  log_.add({FindingKind::race, SeverityRule::error, locate_(free.stack), use_line, kStreamOrderedMemory}, 1, [&] {
    return Wording{
        fmt::format("{} frees memory that {}{} may still be using", name_of(free), name_of(use), on_line(use_line)),
        help, "it is freed here", "it is used here"};
  });
}

void LifetimeChecker::report_unallocated(const Memory& memory, const Message& call) {
  const std::optional<Release>& release = memory.release;
  if (release && release->operation && !order_.precedes_current(*release->operation))
    return report_early_free(call.header, release->call, kGraphMemoryHelp);
  const int other_line = locate_(release ? release->call.stack : memory.stack);
  log_.add(
      {FindingKind::out_of_bounds, SeverityRule::error, locate_(call.header.stack), other_line, "a graph's memory"}, 1,
      [&] {
        return Wording{fmt::format("{} uses a graph's memory {}", name_of(call.header),
                                   release ? fmt::format("after it is freed{}", on_line(other_line))
                                           : fmt::format("before the node{} has allocated it", on_line(other_line))),
                       kGraphMemoryHelp, "it is used here", release ? "it is freed here" : "this node allocates it"};
      });
}

void LifetimeChecker::destroyed_texture(Handle texture, const Message& call) {
  const auto entry = textures_.extract(texture);
  if (!entry) return;
  for (const auto& [stream, use] : entry.mapped()) {
    if (order_.is_awaited(use.operation)) continue;
    const int use_line = locate_(use.call.stack);
    const std::string function = call.function();
    log_.add({FindingKind::api_error, SeverityRule::warning, locate_(call.header.stack), use_line, function}, 1, [&] {
      return Wording{
          fmt::format("{} destroys an object that the launch{} may still be using", function, on_line(use_line)),
          "a launch returns before its kernel has run: call cudaDeviceSynchronize first", "it is destroyed here",
          "it is used here"};
    });
  }
}

std::vector<MemoryRange> LifetimeChecker::unfreed() const {
  std::vector<MemoryRange> ranges;
  ranges.reserve(allocations_.size() + arrays_.size());
  for (const auto& [base, memory] : allocations_) ranges.push_back({base, memory.bytes});
  for (const auto& [handle, array] : arrays_) ranges.push_back({handle, 1});
  return ranges;
}

void LifetimeChecker::keep(Address allocation_or_array) {
  for (auto* table : {&allocations_, &arrays_}) {
    if (const auto found = table->find(allocation_or_array); found != table->end()) found->second.kept = true;
  }
}

void LifetimeChecker::report_leaks(bool is_whole_program) {
  const char* const harm = is_whole_program ? "that does no harm at the end of a program, but it adds up in a loop"
                                            : "each call of the function loses that much more";
  std::map<CallStack, int> lines;
  std::map<int, Leak> leaks;
  for (const auto* table : {&allocations_, &arrays_}) {
    for (const auto& [address, memory] : *table) {
      if (memory.kept || (lines.size() == kMostLeakSites && !lines.contains(memory.stack))) continue;
      const auto [site, fresh] = lines.try_emplace(memory.stack);
      if (fresh) site->second = locate_(memory.stack);
      ++leaks[site->second].count;
      leaks[site->second].bytes += memory.bytes;
    }
  }
  for (const auto& entry : leaks) {
    const Leak& leak = entry.second;
    log_.add({FindingKind::resource_limit, SeverityRule::warning, entry.first, 0, "leaked memory"}, leak.count, [&] {
      return Wording{
          fmt::format("{} bytes of device memory that are allocated here are never freed", leak.bytes),
          fmt::format("{}: free it before returning, with cudaFree, or with cudaFreeArray for a CUDA array", harm)};
    });
  }
}

}  // namespace gridmark
