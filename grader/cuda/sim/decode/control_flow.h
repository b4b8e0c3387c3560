#pragma once

#include <map>
#include <vector>

#include "cuda/ptx/module.h"
#include "cuda/sim/lanes.h"

namespace gridmark::sim {

using Kind = ptx::Operand::Kind;

/// The instructions that a branch can go to.
std::vector<u32> labels_of(const ptx::Instruction& instruction);

struct BasicBlock {
  u32 begin = 0, end = 0;  ///< instructions of the function's body
  std::vector<u32> successors;
  int next = -1;  ///< the successor that it falls through to, if any
};

/// A function's basic blocks, and the order to lay them out in.
///
/// A warp always runs the path at the lowest address. For lanes to rejoin where a GPU's do, a join must therefore come
/// after every path into it, and a loop must be contiguous, with one backward jump at its end. nvcc promises neither.
class ControlFlow {
 public:
  explicit ControlFlow(const ptx::Function& function);

  /// The function's blocks, then empty ones added to close loops. The block that starts at `body.size()` is the exit.
  const std::vector<BasicBlock>& blocks() const { return blocks_; }
  /// The reachable blocks, in the order of the layout.
  const std::vector<u32>& order() const { return order_; }
  /// The block that a branch from block `from` to instruction `label` goes to.
  u32 target(u32 from, u32 label) const { return redirected(from, block_at_.at(label)); }

 private:
  void split(const ptx::Function& function);
  void lay_out(u32 entry, const std::vector<u32>& members);
  void close_loop(u32 header, const std::vector<u32>& members);
  u32 redirected(u32 from, u32 to) const;

  std::vector<BasicBlock> blocks_;
  std::vector<u32> order_;
  std::map<u32, u32> block_at_;
  std::map<std::pair<u32, u32>, u32> latches_;  ///< for each back edge, the added block that it goes through
};

}  // namespace gridmark::sim
