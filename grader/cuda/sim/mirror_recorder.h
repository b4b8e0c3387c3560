#pragma once

#include "cuda/sim/launch.h"

namespace gridmark::sim {

/// Observes one launch for as long as it lives, and notes the bytes of managed and mapped memory that it uses.
class MirrorRecorder : public Observer {
 public:
  MirrorRecorder(Machine& machine, ByteUses& uses) : machine_(machine), uses_(uses) {
    set_interest({SharedReads::none});
    machine.observers.push_back(this);
  }
  ~MirrorRecorder() override { std::erase(machine_.observers, this); }

  void on_fence(const Fence& fence) override { has_fenced_ = has_fenced_ || fence.scope != Scope::block; }

  void on_access(const Access& access) override {
    if (!access.region->mirrored) return;
    add(access, access.writes ? &ByteUses::Page::written : &ByteUses::Page::read);
    if (is_signal(access)) add(access, &ByteUses::Page::signals);
  }

 private:
  /// An atomic with no fence and no ordering is a sum or a count, which the host must wait for as for any result.
  bool is_signal(const Access& access) const {
    if (access.role == Role::volatile_flag || (access.role == Role::volatile_data && access.writes)) return true;
    return access.kind == AccessKind::atomic &&
           (has_fenced_ || (access.ordering != Ordering::relaxed && access.ordering != Ordering::ticket));
  }

  void add(const Access& access, ByteUses::Kind kind) {
    const Address base = access.region->base;
    if (access.pattern != Pattern::scattered)
      return uses_.add({base + access.span.begin, access.span.end - access.span.begin}, kind);
    for (const unsigned lane : lanes_of(access.lanes)) uses_.add({base + access.offsets[lane], access.width}, kind);
  }

  Machine& machine_;
  ByteUses& uses_;
  bool has_fenced_ = false;
};

}  // namespace gridmark::sim
