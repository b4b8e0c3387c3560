#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cuda/server/locator.h"
#include "cuda/server/message.h"
#include "cuda/server/stream_order.h"
#include "evidence/finding_log.h"

namespace gridmark {

/// Checks that the program's allocations and textures are made before the work that uses them runs, last until it has
/// ended, and are freed in the end. It is told only of calls that succeeded. Anything that it was not told of is
/// ignored, such as the caller's arrays.
class LifetimeChecker {
 public:
  LifetimeChecker(const StreamOrder& order, const Locator& locate, FindingLog& log)
      : order_(order), locate_(locate), log_(log) {}

  /// Whether the allocation or free is queued in a stream. If it is, it is the current operation.
  enum class Queued : bool { no, yes };

  void allocated(MemoryRange range, Queued queued, const Message& call);
  void allocated_array(Handle array, std::uint64_t bytes, const Message& call);
  void created_texture(Handle texture) { textures_[texture] = {}; }

  /// A graph's memory is an allocation that may be used only between the other two calls, which may come again.
  void reserved_for_graph(Address allocation);
  /// Returns false if there is no such allocation.
  bool allocated_by_graph(Address allocation, const Message& call);
  void freed_graph_memory(Address allocation, Queued queued, const Message& call);

  /// Whether the memory and textures that a launch uses could matter to any check.
  bool needs_uses() const;
  /// These are for the current operation, which `call` put on `stream`.
  void uses_memory(Address address, Handle stream, const Message& call);
  void uses_texture(Handle texture, Handle stream, const Message& call);

  /// Whether it is from cudaMallocAsync.
  bool is_stream_ordered(Address allocation) const;
  void freed(Address allocation, Queued queued, const Message& call);
  void freed_array(Handle array) { arrays_.erase(array); }
  void destroyed_texture(Handle texture, const Message& call);

  /// What is not freed yet. An array is the one byte at its handle.
  std::vector<MemoryRange> unfreed() const;
  /// The allocation or array is meant to outlast the call.
  void keep(Address allocation_or_array);
  void report_leaks(bool is_whole_program);

 private:
  struct Use {
    StreamOrder::Operation operation;
    Header call;
  };
  /// The latest use on each stream. The earlier ones end before it.
  using LastUses = std::map<Handle, Use>;
  struct Release {
    std::optional<StreamOrder::Operation> operation;  ///< if it was queued
    Header call;
  };
  struct Memory {
    std::uint64_t bytes = 0;
    CallStack stack{};
    std::optional<StreamOrder::Operation> allocation = {};  ///< if it is stream-ordered
    LastUses uses = {};
    bool kept = false;
    bool is_of_graph = false;
    std::optional<Release> release = {};  ///< of a graph's memory, while that is free
  };

  void check_follows_allocation(const Memory& memory, const Message& call);
  void check_free(const Memory& memory, Queued queued, const Message& call);
  void report_early_free(const Header& use, const Header& free, const char* help);
  void report_unallocated(const Memory& memory, const Message& call);

  const StreamOrder& order_;
  const Locator& locate_;
  FindingLog& log_;
  std::map<Address, Memory> allocations_;
  std::map<Handle, Memory> arrays_;
  std::map<Handle, LastUses> textures_;
  bool has_stream_ordered_ = false;
};

}  // namespace gridmark
