#pragma once

#include <set>

#include "cuda/protocol/strided_bytes.h"
#include "debug/trace/debug_run.h"
#include "debug/trace/formatting.h"
#include "debug/trace/query.h"

namespace gridmark {

/// Nothing if the element is not in one of the lab's arrays.
std::optional<ArrayElement> lab_element(const Function& function, const Case& c, const Element& element);

/// Lists the threads and copies that access one element of a global or shared array, and the barriers between them.
class ElementTrace : public sim::Observer {
 public:
  /// If `block` is set, only that block's accesses are listed; for a shared array it defaults to block 0. `launch`
  /// counts from 1, and 0 means all launches.
  ElementTrace(ValueReader values, Element element, std::optional<Dim3> block, int launch);

  void on_command(const Command& command) override;
  void on_transfer(const sim::Region& region, sim::u64 offset, sim::u64 bytes, const std::byte* stored) override;
  void on_launch(const sim::Launch& launch) override;
  void on_block(const sim::Launch& launch) override;
  void on_barrier(const sim::Barrier& barrier) override;
  void on_named_barrier(const sim::NamedBarrier& barrier) override;
  void on_warp_sync(const sim::Warp& warp, sim::Mask lanes) override;
  void on_access(const sim::Access& access) override;

  /// Throws SetupError if kernels ran, but the element, the block or the launch does not exist. `array` is the lab's
  /// argument that has the element, if one does.
  std::string text(const Observed& observed, const Argument* array = nullptr) const;

  bool is_sampled = false;  ///< the device is a SampledDevice
  /// Puts the names that users know in place of the labels of allocations in a text.
  std::function<std::string(const std::string&)> known_as = [](const std::string& text) { return text; };

 private:
  /// A row with no `who` is a heading, a barrier or a copy. Consecutive identical accesses in a block share a row.
  struct Row {
    std::string what, who;
    int line = 0;
    std::uint32_t thread = 0;
    std::set<std::uint32_t> others;
    std::uint64_t times = 1;
  };

  /// The element's byte range within `region`, if the element is in that region.
  std::optional<sim::Span> find_in(const sim::Region& region) const;
  void look_for_element(const sim::Region& region);
  void add(Row row);
  void add_access(const sim::Access& access, unsigned lane, sim::Span element);
  void add_sampled_transfer(const sim::Region& region, sim::Span element, bool writes);
  void check_query() const;
  std::string rows_text() const;
  std::string coverage_text(const std::optional<SampleSize>& sample) const;

  ValueReader values_;
  Element element_;
  std::optional<Dim3> block_;
  int wanted_launch_;

  std::set<std::string> names_;    ///< of all arrays seen, for suggestions
  std::string array_description_;  ///< empty until an array of the element's name is seen
  bool exists_ = false, block_exists_ = false;

  int launches_ = 0;
  bool filling_ = false;  ///< the running command is a cudaMemset
  /// The device memory that the running copy or fill reads and writes, until that has been listed.
  std::optional<StridedBytes> source_, target_;
  std::string heading_;                ///< the running launch's heading, until its first access is listed
  std::optional<std::uint32_t> warp_;  ///< the warp that last accessed the element in the running block
  std::vector<std::string> barriers_;  ///< the first few barriers since that access
  std::uint64_t barrier_count_ = 0, rows_left_out_ = 0;
  std::vector<Row> rows_;
};

}  // namespace gridmark
