#include "cuda/sim/checks/fault_reporter.h"

#include "cuda/sim/thread_names.h"
#include "support/text.h"

namespace gridmark::sim {
namespace {

constexpr Address kNullPage = 1 << 20;

Wording stray_pointer(const MemoryFault& fault, const std::string& doer) {
  if (fault.address >> kSlotBits == kSharedWindow >> kSlotBits) {
    return {doer + " shared memory far outside every array",
            "check the index, and that it is not unsigned and below zero"};
  }
  if (fault.address < kNullPage) {
    return {doer + " through a null pointer", "check that the allocation succeeded, and that the pointer was set"};
  }
  return {doer + " through a pointer that is not device memory",
          "a kernel cannot follow a pointer into host memory: pass small values as arguments, and copy arrays to "
          "cudaMalloc memory"};
}

Wording outside(const MemoryFault& fault, const std::string& doing) {
  const Region& region = *fault.region;
  const bool before = static_cast<s64>(fault.address - region.base) < 0;
  if (region.size == 0) {
    return {
        doing + ", but the launch gives it no shared memory",
        "an `extern __shared__` array gets its size in bytes from the third launch argument: <<<grid, block, bytes>>>"};
  }
  const std::string message =
      fmt::format("{}, {} of {}", doing, before ? "before the start" : "past the end", region.describe());
  if (region.allocated && region.label.element_bytes == 0 && !before) {
    return {message, "compare this thread's index with the allocation's size, which is in bytes and not in elements"};
  }
  if (region.space == ptx::Space::global) {
    return {message,
            "work out this thread's index, and compare it with the array's shape: either the index is wrong, or this "
            "thread must not make the access, even if the value goes unused"};
  }
  if (region.dynamic && !before) {
    return {message,
            "the third launch argument sizes this array, in bytes and not in elements: compare it with the index of "
            "the last thread of a block, halo included"};
  }
  return {message, "work out the index for the first and last thread of a block, and compare it with the array's size"};
}

/// Whether the access works where the array happens to lie, or that place is not known.
bool may_be_aligned(const MemoryFault& fault) {
  return fault.placement != nullptr && fault.placement->offset.value_or(0) % fault.width == 0;
}

Wording unaligned_array(const MemoryFault& fault, const std::string& doer) {
  const std::string access = fmt::format("{} {} bytes at once in {}", doer, fault.width, fault.region->describe());
  const std::string help = fmt::format(
      "an array is aligned only as its elements are, and starts where the one before it ends: declare it with "
      "__align__({})",
      fault.width);
  if (may_be_aligned(fault)) {
    return {fmt::format("{}, which works only if the array happens to start at a multiple of {}", access, fault.width),
            help};
  }
  return {fmt::format("{}, which starts at byte {} of shared memory, and so not at a multiple of {}", access,
                      fault.placement->offset.value_or(0), fault.width),
          help};
}

/// A copy that the compiler makes has no name in the source.
bool is_temporary(const Region& region) {
  return region.space == ptx::Space::local && (region.label.element_bytes == 0 || region.label.name.starts_with("__"));
}

Wording without_value(const MemoryFault& fault, const std::string& doer, const std::string& element) {
  const Region& region = *fault.region;
  std::string what = is_temporary(region) ? "a value" : element;
  if (const u64 whole = region.label.element_bytes; whole > fault.width && !is_temporary(region)) {
    const u64 first = (fault.address - region.base) % whole;
    what = fault.width == 1 ? fmt::format("byte {} of {}", first, element)
                            : fmt::format("bytes {} to {} of {}", first, first + fault.width - 1, element);
  }
  if (fault.is_copied_gap) {
    return {fmt::format("{} {}, which came by a copy from memory that nothing has written", doer, what),
            "copying a struct gives its unset members no value: set this one before the struct is copied or passed"};
  }
  return {fmt::format("{} {}, which nothing has written", doer, what),
          region.space == ptx::Space::shared
              ? "shared memory starts out undefined: either some thread must fill this slot first, if only with a "
                "value that does no harm, or this thread must not read it"
              : "outputs, scratch, new allocations and local arrays start out undefined: write each element before "
                "reading it or adding to it"};
}

Wording word(const MemoryFault& fault) {
  const std::string doer =
      describe_thread(*fault.warp, first_lane(fault.lanes)) + (fault.writes ? " writes" : " reads");
  if (fault.region == nullptr) return stray_pointer(fault, doer);
  if (fault.placement != nullptr) return unaligned_array(fault, doer);
  if (fault.subscripts != nullptr) {
    return {doer + " " + fault.subscripts->describe(),
            "an index past its own extent lands in a neighbouring row or member: compare the order and the sizes of "
            "the extents in the declaration with the range of each index"};
  }
  const Region& region = *fault.region;
  const auto offset = static_cast<s64>(fault.address - region.base);
  const std::string element = region.describe_element(offset, fault.width);
  const std::string doing = doer + " " + element;
  switch (fault.kind) {
    case FaultKind::out_of_bounds: return outside(fault, doing);
    case FaultKind::misaligned:
      return {fmt::format("{} {} bytes at {}, whose address is not a multiple of {}", doer, fault.width, element,
                          fault.width),
              "a wide access needs an address that is a multiple of its width; rows of odd length do not start on one"};
    case FaultKind::freed:
      return {doing + " after it was freed", "free memory only after the last launch that uses it"};
    case FaultKind::read_only: return {doing + ", which is constant memory", "kernels can only read constant memory"};
    case FaultKind::wrong_space:
      return {doing + " as if it were in another kind of memory",
              "a pointer to shared or local memory is valid only in the block or thread that took it"};
    default: return without_value(fault, doer, element);
  }
}

}  // namespace

void FaultReporter::on_fault(const MemoryFault& fault) {
  Cause cause{FindingKind::out_of_bounds, SeverityRule::error, fault.line, 0, {}};
  if (fault.region != nullptr) cause.subject = fault.region->label.name;
  if (fault.kind == FaultKind::misaligned) cause.kind = FindingKind::misaligned;
  if (may_be_aligned(fault)) cause.rule = SeverityRule::warning;
  if (fault.kind == FaultKind::unwritten && fault.region != nullptr) {
    cause.kind = FindingKind::uninitialized_read;
    const ArrayLabel& label = fault.region->label;
    const bool local = fault.region->space == ptx::Space::local;
    // The compiler's temporaries and the toolkit's variables matter only for what the program has copied into them.
    if (is_temporary(*fault.region) && !(fault.is_copied_gap && fault.need == Need::certain)) return;
    // Copying a struct reads its padding.
    const bool in_struct =
        local && (label.extents.empty() ? label.element_bytes != fault.width : label.element_bytes > fault.width);
    const bool may_be_padding = fault.need == Need::unknown ? in_struct : fault.need == Need::padding;
    // A library also reads the items that a thread has past the end of a partial tile.
    cause.rule =
        may_be_padding || (local && fault.in_library) ? SeverityRule::only_if_wrong : SeverityRule::error_if_wrong;
  }
  cause.is_stray_write = cause.kind == FindingKind::out_of_bounds && fault.writes;
  log_.add(cause, std::popcount(fault.lanes), [&] {
    Wording wording = word(fault);
    wording.label = fault.writes ? "written here" : "read here";
    return wording;
  });
}

void FaultReporter::on_fault(const WarpFault& fault) {
  const auto add = [&](FindingKind kind, SeverityRule rule, std::string_view what, const char* help) {
    log_.add({kind, rule, fault.line, 0, fault.name}, std::popcount(fault.lanes), [&] {
      const std::string variable = fault.name.empty() ? "a variable" : fmt::format("`{}`", fault.name);
      return Wording{
          describe_thread(*fault.warp, first_lane(fault.lanes)) + " " + fmt::format(fmt::runtime(what), variable),
          help};
    });
  };
  switch (fault.kind) {
    case WarpFaultKind::unwritten_variable:
      return add(FindingKind::uninitialized_read, SeverityRule::error_if_wrong, "uses {} before it has a value",
                 "give the variable a value where it is declared; a sum starts at zero");
    case WarpFaultKind::unwritten_item:
      return add(FindingKind::uninitialized_read, SeverityRule::only_if_wrong,
                 "passes {} to a library before it has a value",
                 "give threads without data a neutral value, or pass the number of valid items");
    case WarpFaultKind::absent_lane:
      return add(FindingKind::uninitialized_read, SeverityRule::only_if_wrong,
                 "shuffles from a lane that takes no part, and gets an undefined value",
                 "keep the whole warp in the shuffle, and let lanes without data bring a neutral value");
    case WarpFaultKind::members_missing:
      return add(FindingKind::barrier_divergence, SeverityRule::error,
                 "is named in the mask of a warp-wide operation, but never gets there",
                 "every lane in the mask must make the same call: move it out of the branch, or narrow the mask");
    case WarpFaultKind::outside_own_mask:
      return add(FindingKind::barrier_divergence, SeverityRule::error,
                 "calls a warp-wide operation with a mask that leaves out its own lane",
                 "the mask has one bit for each lane that makes the call: use 0xffffffff for a whole warp, or keep "
                 "the other lanes out of the call");
    case WarpFaultKind::partial_warp:
      return add(FindingKind::barrier_divergence, SeverityRule::error,
                 "takes no part in a tensor-core operation, which needs all 32 lanes of its warp",
                 "a warp holds one matrix between its lanes: branch on the warp's index and not the thread's, and "
                 "launch blocks of whole warps");
    case WarpFaultKind::different_matrices:
      return add(FindingKind::barrier_divergence, SeverityRule::error_if_wrong,
                 "gives a fragment's load or store another pointer or stride than the first lane of its warp does",
                 "all lanes must name the same tile: work out its place from the warp's index, threadIdx.x / 32");
    case WarpFaultKind::unaligned_matrix:
      return add(
          FindingKind::misaligned, SeverityRule::warning,
          "loads or stores a fragment whose rows do not all start at multiples of 16 bytes",
          "CUDA requires a tile to start at a multiple of 32 bytes, and its stride to be a multiple of 16 bytes: "
          "pad the rows");
    case WarpFaultKind::no_such_texture:
      return add(FindingKind::out_of_bounds, SeverityRule::error,
                 "uses a texture or surface object that does not exist",
                 "check what cudaCreateTextureObject returned, and destroy the object only after its last launch");
  }
}

void FaultReporter::on_barrier(const Barrier& barrier) {
  if (barrier.exited == 0 && barrier.elsewhere == 0) return;
  const Launch& launch = *barrier.launch;
  const SeverityRule rule = barrier.elsewhere > 0 ? SeverityRule::error : SeverityRule::warning;
  log_.add({FindingKind::barrier_divergence, rule, barrier.line, barrier.other_line, {}}, 1, [&] {
    const std::string start =
        fmt::format("in block {}, this barrier is reached by {}", describe_position(launch.block_index, launch.grid),
                    counted(barrier.waiting, "thread"));
    if (barrier.elsewhere > 0 && barrier.id != barrier.other_id) {
      return Wording{fmt::format("{} with id {}, while others wait on line {} with id {}", start, barrier.id,
                                 barrier.other_line, barrier.other_id),
                     "barriers with different ids are different barriers, and each of these waits for the whole "
                     "block: give every thread the same id",
                     "some wait here", "others wait here"};
    }
    const char* help = "every thread of a block should reach the same __syncthreads(): guard the work, not the barrier";
    if (barrier.elsewhere == 0)
      return Wording{fmt::format("{}, after {} exited", start, barrier.exited), help, "the rest wait here"};
    return Wording{fmt::format("{}, and the one on line {} by {}", start, barrier.other_line, barrier.elsewhere), help,
                   "some wait here", "others wait here"};
  });
}

}  // namespace gridmark::sim
