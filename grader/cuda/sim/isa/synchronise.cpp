#include "cuda/sim/isa/families.h"
#include "support/errors.h"

namespace gridmark::sim {
namespace {

using ptx::Type;

void barrier(Decoder& d) {
  if (d.take("warp")) {
    d.require(d.take("sync"));
    d.emit(nullptr, {d.source(0, Type::u32)}).flow = Flow::warp_sync;
    return;
  }
  d.take("cta");
  d.take("aligned");
  if (d.take("sync")) {
    if (d.operand_count() != 1) throw Unsupported("a barrier for part of a block");
    d.emit(nullptr).flow = Flow::barrier;
    return;
  }
  d.require(d.take("red") && d.operand_count() == 3);
  const auto reduction = static_cast<BarrierReduction>(1 + d.take_one_of({"popc", "and", "or"}));
  const Type type = d.take_type();
  d.require(reduction != BarrierReduction::none &&
            type == (reduction == BarrierReduction::count ? Type::u32 : Type::pred));
  const Value vote = d.source(2, Type::pred);
  Instruction& instruction = d.emit(nullptr, {d.target(0, type), vote});
  instruction.flow = Flow::barrier;
  instruction.reduction = reduction;
}

/// Every access takes effect at once, so a fence has nothing to wait for. It orders no other thread by itself.
void fence(Decoder& d) { d.take_prefixed(""); }

void sleep(Decoder& d) {
  d.require(d.take("u32"));
  d.emit_action([](Warp& warp, Mask) { ++warp.polls; });
}

void exit_thread(Decoder& d) { d.emit(nullptr).flow = Flow::exit; }

void trap(Decoder& d) {
  d.emit_action([line = d.line](Warp& warp, Mask) {
    throw Stopped(FindingKind::crash, line,
                  {"kernel " + warp.launch->program.name + " trapped",
                   "a trap comes from __trap(), or from code that the compiler knows to be invalid"});
  });
}

}  // namespace

void add_synchronisation(DecodeTable& table) {
  table.insert({{"bar", barrier},
                {"barrier", barrier},
                {"membar", fence},
                {"fence", fence},
                {"nanosleep", sleep},
                {"exit", exit_thread},
                {"trap", trap},
                {"brkpt", trap}});
}

}  // namespace gridmark::sim
