// Loads and stores. Slot 0 of an instruction holds the address, and the next slots hold the elements of the vector.
#include <algorithm>

#include "cuda/sim/decode/load_role.h"
#include "cuda/sim/isa/families.h"
#include "support/text.h"

namespace gridmark::sim {
namespace {

using LaneData = std::array<std::byte, kLanes * kWidestAccess>;

template <class A>
Lanes<Address> generic_addresses(const Warp& warp, const Instruction& instruction) {
  const Value base{instruction.slots[0], sizeof(A) == 4 ? Width::word : Width::double_word};
  return AddressOperand{base, instruction.immediate}.generic(warp);
}

template <class A, class T>
[[gnu::noinline]] void load_slowly(Warp& warp, const Instruction& instruction, Mask active) {
  Request request = instruction.request;
  request.lanes = active;
  LaneData data;
  load_lanes(warp, generic_addresses<A>(warp, instruction), request, data.data());
  if (request.polls) ++warp.polls;
  for (std::size_t element = 0; element < request.width / sizeof(T); ++element) {
    for (const unsigned lane : lanes_of(request.lanes)) {
      warp.lanes<Stored<T>>(instruction.slots[1 + element])[lane] =
          to_bits(read_as<T>(&data[std::size_t{lane} * request.width + element * sizeof(T)]));
    }
  }
}

template <class A>
[[gnu::noinline]] void store_slowly(Warp& warp, const Instruction& instruction, Mask active, const std::byte* data) {
  Request request = instruction.request;
  request.lanes = active;
  store_lanes(warp, generic_addresses<A>(warp, instruction), request, data);
}

/// With `kRemembers`, this is the slower path of `load_repeatedly`.
template <class A, class T, bool kRemembers = false>
void load(Warp& warp, const Instruction& instruction, Mask active) {
  const Request& request = instruction.request;
  Access access;
  if (!resolve_together(warp, warp.lanes<A>(instruction.slots[0]), instruction.immediate, request, active, access) ||
      !all_written<T>(access)) [[unlikely]] {
    return load_slowly<A, T>(warp, instruction, active);
  }
  show_to_observers(access);
  if (RepeatedReads& reads = warp.launch->repeated_reads;
      kRemembers && reads.are_allowed() && active == kAllLanes && access.region->space == ptx::Space::shared) {
    reads.remember(instruction.slots[2], access, warp.machine());
  }
  if (request.polls) [[unlikely]]
    warp.note_poll(*access.region);
  if (request.width == sizeof(T)) return gather<T>(warp, access, 0, instruction.slots[1]);
  for (std::size_t element = 0; element * sizeof(T) < request.width; ++element) {
    gather<T>(warp, access, element, instruction.slots[1 + element]);
  }
}

/// Does the load if its addresses are those of the entry's read, all moved by one amount that keeps them aligned and in
/// bounds.
template <class A, class T>
bool load_as_before(const Warp& warp, const Instruction& instruction, const RepeatedReads::Entry& entry) {
  const Access& last = entry.read;
  const Lanes<A>& offsets = entry.offsets<A>();
  const A* const addresses = warp.lanes<A>(instruction.slots[0]);
  const A distance = addresses[0] - offsets[0];
  A strays = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) strays |= (addresses[lane] - offsets[lane]) ^ distance;
  const Region& region = *last.region;
  const A shift = distance + static_cast<A>(instruction.immediate - region.base), begin = last.span.begin + shift;
  if (strays != 0 || shift % sizeof(T) != 0 || begin > region.size - (last.span.end - last.span.begin) ||
      !all_written<T>(last, shift)) {
    return false;
  }
  gather<T>(warp, last, 0, instruction.slots[1], shift);
  return true;
}

template <class A, class T>
const Handler kLoadAndRemember = fastest<load<A, T, true>>();

/// A plain load of one element, which may be in shared memory. Slot 2 is its place in RepeatedReads.
template <class A, class T>
void load_repeatedly(Warp& warp, const Instruction& instruction, Mask active) {
  RepeatedReads& reads = warp.launch->repeated_reads;
  RepeatedReads::Entry& entry = reads.at(instruction.slots[2]);
  if (!reads.are_allowed() || active != kAllLanes || entry.read.step != instruction.request.step ||
      !load_as_before<A, T>(warp, instruction, entry)) {
    return kLoadAndRemember<A, T>(warp, instruction, active);
  }
  ++entry.repeats;
}

template <class T>
void scatter(const Access& access) {
  Region& region = *access.region;
  const std::size_t width = access.width;
  if (access.pattern == Pattern::contiguous) {
    return region.write(access.span.begin, access.span.end - access.span.begin,
                        access.stored + first_lane(access.lanes) * width);
  }
  std::byte* const bytes = region.bytes.data();
  u8* const written = region.written.data();
  const std::byte* const stored = access.stored;
  const bool marks = !all_written<T>(access);
  u64 newly = 0;
  for (std::size_t part = 0; part < width; part += sizeof(T)) {
    for (const unsigned lane : lanes_of(access.lanes)) {
      const std::size_t offset = access.offsets[lane] + part;
      std::memcpy(bytes + offset, stored + lane * width + part, sizeof(T));
      if (!marks) continue;
      newly += sizeof(T) - std::popcount(u64{read_as<T>(written + offset)} & 0x0101010101010101);
      std::memset(written + offset, 1, sizeof(T));
    }
  }
  region.unwritten -= newly;
}

template <class A, class T>
void store(Warp& warp, const Instruction& instruction, Mask active) {
  const Request& request = instruction.request;
  LaneData packed;
  const std::byte* data = warp.lanes<std::byte>(instruction.slots[1]);
  if (request.width != sizeof(T) || sizeof(T) < 4) {
    for (std::size_t element = 0; element < request.width / sizeof(T); ++element) {
      const LaneReader<T> values(warp, instruction.slots[1 + element]);
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const T value = values[lane];
        std::memcpy(&packed[lane * request.width + element * sizeof(T)], &value, sizeof value);
      }
    }
    data = packed.data();
  }
  Access access;
  if (!resolve_together(warp, warp.lanes<A>(instruction.slots[0]), instruction.immediate, request, active, access))
      [[unlikely]] {
    return store_slowly<A>(warp, instruction, active, data);
  }
  access.stored = data;
  show_to_observers(access);
  scatter<T>(access);
}

/// A quick test that spares nearly every plain load a walk through the code.
bool may_be_first_guess(Decoder& d, Reach reach) {
  std::optional<bool>& swaps = d.builder.has_compare_and_swap;
  if (!swaps) {
    swaps = std::ranges::any_of(d.builder.image.module().functions, [](const ptx::Function& function) {
      return std::ranges::any_of(function.body, is_compare_and_swap);
    });
  }
  if (!*swaps || reach == Reach::local) return false;
  const std::vector<ptx::Operand>& address = d.operand(1).items;
  return !address.empty() && (address[0].kind != Kind::reg || !d.frame.depot_in(address[0].index));
}

/// Takes the modifiers that concern the memory model.
void take_semantics(Decoder& d, Request& request) {
  const bool is_volatile = d.take_one_of({"weak", "volatile"}) == 1, reads = !request.writes;
  const std::optional<Ordering> ordering = take_ordering(d);
  const Scope scope = take_scope(d);
  const ptx::Module& module = d.builder.image.module();
  if (ordering) {
    request.kind = AccessKind::atomic;
    request.role = atomic_role(scope, reads);
    request.ordering = *ordering;
  } else if (is_volatile) {
    request.role = reads ? role_of_volatile_load(module, *d.calls, d.instruction()) : Role::volatile_data;
  } else if (reads && d.take("nc")) {
    request.role = Role::non_coherent;
  } else if (reads && may_be_first_guess(d, request.reach)) {
    request.role = role_of_plain_load(module, *d.calls, d.instruction());
  }
  request.polls = reads && (is_volatile || ordering);
  request.counted = request.writes || request.polls || d.result_is_used();
}

bool may_repeat(const Request& request) {
  return !request.writes && request.role == Role::plain &&
         (request.reach == Reach::shared || request.reach == Reach::generic);
}

/// In -G code a fragment is a struct in local memory, and these functions read it only to use it.
bool uses_fragments(const ptx::Function& function) {
  constexpr std::array kNames{"4wmma8mma_sync", "4wmma9bmma_sync", "4wmma17store_matrix_sync"};
  return std::ranges::any_of(kNames, [&](const char* name) { return contains(function.name, name); });
}

void load_or_store(Decoder& d) {
  if (decode_parameter_access(d)) return;
  Request request{.line = d.line, .reach = take_reach(d), .writes = d.opcode() == "st"};
  take_semantics(d, request);
  if (uses_fragments(d.frame.function)) request.need = Need::certain;
  request.joined = d.frame.joined_part(d.instruction());
  d.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  d.take_prefixed("L1::");
  d.take_prefixed("L2::");

  const unsigned length = take_vector_length(d);
  const Type type = d.take_type();
  request.width = length * ptx::bytes_of(type);
  const std::vector<ptx::Operand> items = d.elements(request.writes ? 1 : 0);
  d.require(items.size() == length && type != Type::pred);
  const AddressOperand address = d.address(request.writes ? 0 : 1, request.reach);
  std::array<Value, 4> values{};
  for (unsigned i = 0; i < length; ++i)
    values[i] = request.writes ? d.source(items[i], type) : d.target(items[i], type);

  Handler run = nullptr;
  with_lane_type(address.base.width == Width::word ? Type::u32 : Type::u64, [&]<class A>() {
    with_element(type, [&]<class T>() {
      run = request.writes ? fastest<store<A, std::make_unsigned_t<T>>>() : fastest<load<A, T>>();
      if constexpr (sizeof(T) >= sizeof(u32)) {
        if (!may_repeat(request) || length != 1) return;
        run = fastest<load_repeatedly<A, T>>();
        values[1].slot = d.builder.program.repeatable_reads++ % RepeatedReads::kPlaces;
      }
    });
  });
  Instruction& instruction = d.emit(run, {address.base, values[0], values[1], values[2], values[3]});
  instruction.immediate = address.displacement;
  instruction.request = request;
}

}  // namespace

const DecodeTable kLoadStoreOpcodes{{"ld", load_or_store},          {"ldu", load_or_store},
                                    {"st", load_or_store},          {"prefetch", emit_nothing},
                                    {"prefetchu", emit_nothing},    {"createpolicy", emit_nothing},
                                    {"applypriority", emit_nothing}};

}  // namespace gridmark::sim
