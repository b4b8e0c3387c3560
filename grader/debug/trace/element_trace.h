#pragma once

#include <set>

#include "debug/trace/debug_run.h"
#include "debug/trace/formatting.h"
#include "debug/trace/query.h"

namespace gridmark {

/// Lists who writes and reads one element of a global or shared array, and what comes between them.
class ElementTrace : public sim::Observer {
 public:
  /// With a `block`, only its accesses count; a shared array is block 0's without one. `launch` is 0 for all.
  ElementTrace(const Lab& lab, Element element, std::optional<Dim3> block, int launch);

  void on_command(const Command& command) override;
  void on_transfer(const sim::Region& region, sim::u64 offset, sim::u64 bytes, const std::byte* stored) override;
  void on_launch(const sim::Launch& launch) override;
  void on_block(const sim::Launch& launch) override;
  void on_barrier(const sim::Barrier& barrier) override;
  void on_warp_sync(const sim::Warp& warp, sim::Mask lanes) override;
  void on_access(const sim::Access& access) override;

  /// Throws SetupError if kernels ran, and had no such element, block or launch.
  std::string text(const Observed& observed) const;

 private:
  /// A heading or a barrier, if it has no `who`. Threads of a block that do the same, one after another, share a row.
  struct Row {
    std::string what, who;
    int line = 0;
    std::uint32_t thread = 0;
    std::set<std::uint32_t> others;
    std::uint64_t times = 1;
  };

  /// The element's bytes in this region, if it has them.
  std::optional<sim::Span> find_in(const sim::Region& region) const;
  void look_for_element(const sim::Region& region);
  void add(Row row);
  void add_access(const sim::Access& access, unsigned lane, sim::Span element);
  void check_query() const;

  const Lab& lab_;
  ValueReader values_;
  Element element_;
  std::optional<Dim3> block_;
  int wanted_launch_;

  std::set<std::string> names_;
  std::string array_description_;  ///< an array of the element's name, described
  bool exists_ = false, block_exists_ = false;
  std::optional<std::size_t> argument_;  ///< if it is in one of the lab's arrays
  std::uint64_t index_ = 0;              ///< within that

  int launches_ = 0;
  bool filling_ = false;
  std::string heading_;                ///< of this launch, until it has a row
  std::optional<std::uint32_t> warp_;  ///< of the last access, while its block runs
  std::vector<std::string> barriers_;  ///< the first few since that access
  std::uint64_t barrier_count_ = 0, rows_left_out_ = 0;
  std::vector<Row> rows_;
};

}  // namespace gridmark
