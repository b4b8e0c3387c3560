#include "cuda/sim/decode/control_flow.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

namespace gridmark::sim {
namespace {

bool is_branch(const ptx::Instruction& instruction) {
  return instruction.opcode == "bra" || instruction.opcode == "brx";
}
bool is_end(const ptx::Instruction& instruction) { return instruction.opcode == "ret" || instruction.opcode == "exit"; }

/// Tarjan's algorithm over `members`, ignoring edges into the entry. Components come out last to first, and each ends
/// with the block by which it was entered.
class Components {
 public:
  Components(const std::vector<BasicBlock>& blocks, u32 entry, const std::vector<u32>& members)
      : blocks_(blocks), entry_(entry) {
    for (const u32 member : members) rank_[member] = kUnseen;
    visit(entry);
  }
  std::vector<std::vector<u32>> found;

 private:
  static constexpr u32 kUnseen = 0;
  static constexpr u32 kDone = ~u32{0};

  u32 visit(u32 block) {
    const u32 own = rank_[block] = ++seen_;
    u32 lowest = own;
    stack_.push_back(block);
    for (const u32 next : blocks_[block].successors) {
      const auto rank = rank_.find(next);
      if (next == entry_ || rank == rank_.end()) continue;
      lowest = std::min(lowest, rank->second == kUnseen ? visit(next) : rank->second);
    }
    if (lowest != own) return lowest;
    std::vector<u32>& component = found.emplace_back();
    do {
      component.push_back(stack_.back());
      rank_[stack_.back()] = kDone;
      stack_.pop_back();
    } while (component.back() != block);
    return kDone;
  }

  const std::vector<BasicBlock>& blocks_;
  u32 entry_;
  u32 seen_ = 0;
  std::unordered_map<u32, u32> rank_;
  std::vector<u32> stack_;
};

}  // namespace

std::vector<u32> labels_of(const ptx::Instruction& instruction) {
  std::vector<u32> labels;
  if (!is_branch(instruction) || instruction.operands.empty()) return labels;
  const ptx::Operand& target = instruction.operands.back();
  if (target.kind == Kind::label) labels.push_back(target.index);
  for (const ptx::Operand& item : target.items) {
    if (item.kind == Kind::label) labels.push_back(item.index);
  }
  return labels;
}

ControlFlow::ControlFlow(const ptx::Function& function) {
  split(function);
  std::vector<u32> all(blocks_.size());
  std::iota(all.begin(), all.end(), 0);
  lay_out(0, all);
  for (u32 block = 0; block < all.size(); ++block) {
    if (blocks_[block].next >= 0) blocks_[block].next = static_cast<int>(redirected(block, blocks_[block].next));
  }
}

void ControlFlow::split(const ptx::Function& function) {
  const auto size = static_cast<u32>(function.body.size());
  std::set<u32> starts{0, size};
  for (u32 i = 0; i < size; ++i) {
    for (const u32 label : labels_of(function.body[i])) starts.insert(label);
    if (is_branch(function.body[i]) || is_end(function.body[i])) starts.insert(i + 1);
  }
  // An empty first block, so that the entry is never a loop's header.
  blocks_.push_back({.successors = {1}, .next = 1});
  for (const u32 start : starts) {
    blocks_.back().end = start;
    block_at_[start] = blocks_.size();
    blocks_.push_back({start, start});
  }
  for (u32 index = 1; index + 1 < blocks_.size(); ++index) {
    BasicBlock& block = blocks_[index];
    const ptx::Instruction& last = function.body[block.end - 1];
    for (const u32 label : labels_of(last)) block.successors.push_back(block_at_[label]);
    if (last.opcode == "ret") block.successors.push_back(block_at_[size]);
    if (last.guard >= 0 || !(is_branch(last) || is_end(last))) {
      block.next = static_cast<int>(index + 1);
      block.successors.push_back(index + 1);
    }
  }
}

void ControlFlow::lay_out(u32 entry, const std::vector<u32>& members) {
  const std::vector<std::vector<u32>> components = Components(blocks_, entry, members).found;
  for (auto component = components.rbegin(); component != components.rend(); ++component) {
    const u32 header = component->back();
    if (component->size() == 1) {
      order_.push_back(header);
    } else {
      lay_out(header, *component);
      close_loop(header, *component);
    }
  }
}

void ControlFlow::close_loop(u32 header, const std::vector<u32>& members) {
  const auto latch = static_cast<u32>(blocks_.size());
  const auto returns_early = [&](u32 member) {
    return member != order_.back() && std::ranges::count(blocks_[member].successors, header) > 0;
  };
  if (std::ranges::none_of(members, returns_early)) return;
  for (const u32 member : members) latches_[{member, header}] = latch;
  blocks_.push_back({.successors = {header}, .next = static_cast<int>(header)});
  order_.push_back(latch);
}

u32 ControlFlow::redirected(u32 from, u32 to) const {
  const auto latch = latches_.find({from, to});
  return latch == latches_.end() ? to : latch->second;
}

}  // namespace gridmark::sim
