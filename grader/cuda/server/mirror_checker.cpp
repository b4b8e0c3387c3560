#include "cuda/server/mirror_checker.h"

#include <fmt/format.h>

#include <utility>

namespace gridmark {
namespace {

const char* name_of_memory(call::MirrorKind kind) {
  return kind == call::MirrorKind::managed ? "managed memory" : "mapped host memory";
}

}  // namespace

std::map<Address, MirrorChecker::Mirror>::const_iterator MirrorChecker::mirror_before(Address address) const {
  const auto after = mirrors_.upper_bound(address);
  return after == mirrors_.begin() ? mirrors_.end() : std::prev(after);
}

bool MirrorChecker::covers(MemoryRange range) const {
  const auto mirror = mirror_before(range.base);
  if (mirror == mirrors_.end()) return false;
  const std::uint64_t offset = range.base - mirror->first, size = mirror->second.bytes;
  return range.bytes != 0 && offset < size && range.bytes <= size - offset;
}

void MirrorChecker::freed(Address allocation) {
  if (const auto mirror = mirrors_.extract(allocation)) uses_.forget({allocation, mirror.mapped().bytes});
}

void MirrorChecker::add_mirrored(const StridedBytes& bytes, ByteUses::Kind kind, ByteUses& uses) const {
  if (!covers({bytes.base, 1})) return;
  for (std::uint64_t z = 0; z < bytes.extent.depth; ++z) {
    for (std::uint64_t y = 0; y < bytes.extent.height; ++y) uses.add({bytes.row(y, z), bytes.extent.width}, kind);
  }
}

bool MirrorChecker::check(const call::TouchMirror& touch, const CallStack& stack) {
  const auto mirror = mirror_before(touch.range.base);
  if (mirror == mirrors_.end()) return false;
  if (!covers(touch.range)) {
    report_overrun(touch, mirror->first, mirror->second, stack);
    return false;
  }
  const auto [use, operation_writes] = uses_.find_conflict(touch.range, touch.writes != 0);
  if (use == nullptr) return false;
  if (touch.atomic != 0 || uses_.find(touch.range, &ByteUses::Page::signals) != nullptr) {
    // The host may have learned from the flag how far the operations up to this one are.
    uses_.forget_up_to(use->operation);
    return false;
  }
  const Race race{mirror->second.kind, stack, *use->call, operation_writes};
  if (!operation_writes) {
    unjudged_write_ = race;
    return true;
  }
  report(race, touch.writes != 0 ? call::Touch::write : call::Touch::read);
  return false;
}

void MirrorChecker::judge_write(const call::JudgeMirrorWrite& write) {
  if (const std::optional<Race> race = std::exchange(unjudged_write_, std::nullopt))
    report(*race, write.changed != 0 ? call::Touch::write : call::Touch::same_write);
}

void MirrorChecker::report(const Race& race, call::Touch how) {
  const bool is_harmless = how == call::Touch::same_write;
  const int other_line = locate_(race.operation.stack);
  const char* memory = name_of_memory(race.memory);
  log_.add({FindingKind::race, is_harmless ? SeverityRule::warning : SeverityRule::error, locate_(race.host),
            other_line, memory},
           1, [&] {
             const bool is_launch = race.operation.call == Call(call::Launch{}).index();
             const char* verb = how == call::Touch::read ? "reads" : "writes";
             return Wording{
                 fmt::format("the host {} {} that {}{} may not have {} yet{}", verb, memory, name_of(race.operation),
                             on_line(other_line), race.operation_writes ? "written" : "read",
                             is_harmless ? "; the value is the same either way" : ""),
                 fmt::format("{}: call cudaDeviceSynchronize, or wait for its stream, before the host uses the memory",
                             is_launch ? "a launch returns before its kernel has run"
                                       : "an asynchronous call returns before its work is done"),
                 fmt::format("the host {} it", verb), race.operation_writes ? "this writes it" : "this reads it"};
           });
}

void MirrorChecker::report_overrun(const call::TouchMirror& touch, Address base, const Mirror& mirror,
                                   const CallStack& stack) {
  const char* memory = name_of_memory(mirror.kind);
  log_.add({FindingKind::out_of_bounds, SeverityRule::error, locate_(stack), 0, memory}, 1, [&] {
    return Wording{
        fmt::format("the host {} byte {} of {} bytes of {}, past the end", touch.writes != 0 ? "writes" : "reads",
                    std::max(touch.range.base - base, mirror.bytes), mirror.bytes, memory),
        "compare the last index with the size, which is given in bytes and not in elements"};
  });
}

}  // namespace gridmark
