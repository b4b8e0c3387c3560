#include "cuda/gpu/kernel_fault.h"

namespace gridmark::gpu {
namespace {

constexpr const char* kSubject = "a kernel on the GPU";

Finding fault(FindingKind kind, const char* what, const char* help) {
  return {.kind = kind, .subject = kSubject, .message = std::string(kSubject) + " " + what, .help = help};
}

}  // namespace

std::optional<Finding> kernel_fault(CUresult result) {
  switch (result) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
      return fault(FindingKind::out_of_bounds, "accesses an illegal address",
                   "look for an index that overflows, or a guard that fails, at this size; compute-sanitizer names "
                   "the line");
    case CUDA_ERROR_MISALIGNED_ADDRESS:
      return fault(FindingKind::misaligned, "accesses a misaligned address",
                   "a vector access needs an address that is a multiple of its width; rows of odd length break that");
    case CUDA_ERROR_ASSERT:
      return fault(FindingKind::crash, "fails an assertion", "what the case printed says which, and in which thread");
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
      return fault(FindingKind::crash, "overruns its stack", "look for deep recursion, or an index past a local array");
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_PC:
      return fault(FindingKind::crash, "traps or crashes",
                   "look for __trap(), a bad function pointer or an index past a shared array; compute-sanitizer "
                   "names the line");
    default: return std::nullopt;
  }
}

bool is_kernel_fault(const Finding& finding) { return finding.subject == kSubject; }

}  // namespace gridmark::gpu
