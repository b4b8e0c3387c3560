#pragma once

#include <map>
#include <optional>
#include <string>

#include "cuda/ptx/value_type.h"
#include "cuda/sim/observer.h"
#include "lab/element_type.h"

namespace gridmark {

/// Nothing for a pointer.
std::optional<ElementType> element_type_of(const ptx::ScalarPart& part);

/// Learns what a program's own arrays hold, while it runs with the marks of its variables. A shared or `__device__`
/// array has the type of its declaration. An allocation has the type that the first kernel to get it takes it as.
class ArrayTypes : public sim::Observer {
 public:
  ArrayTypes() { set_interest({sim::SharedReads::none}); }

  void on_launch(const sim::Launch& launch) override;
  void on_access(const sim::Access& access) override;

  std::optional<ElementType> type_of(const sim::Region& region) const;
  /// The size of that type or, if there is none, of the narrowest access to an allocation.
  std::optional<std::uint32_t> element_bytes(const sim::Region& region) const;

 private:
  /// Both are by the name of a region's label.
  std::map<std::string, ElementType> variables_, allocations_;
  std::map<std::string, std::uint32_t> narrowest_;
  const sim::Region* last_region_ = nullptr;
  std::uint32_t last_width_ = 0;
};

}  // namespace gridmark
