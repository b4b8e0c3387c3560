#include "cuda/server/launch_rules.h"

#include <fmt/format.h>

#include "cuda/protocol/occupancy.h"
#include "cuda/server/refusal.h"

namespace gridmark {
namespace {

constexpr std::uint32_t kMaxLocalBytes = 512 << 10;

std::string shown(Dim3 shape) {
  return shape.z != 1 ? fmt::format("{} x {} x {}", shape.x, shape.y, shape.z)
                      : fmt::format("{} x {}", shape.x, shape.y);
}

bool is_empty(Dim3 shape) { return shape.x == 0 || shape.y == 0 || shape.z == 0; }
bool exceeds(Dim3 shape, Dim3 limit) { return shape.x > limit.x || shape.y > limit.y || shape.z > limit.z; }

}  // namespace

void check_launch(const call::Launch& launch, const KernelInfo& kernel, int cuda_major) {
  const CudaError bad_shape = cuda_major >= 13 ? CudaError::invalid_value : CudaError::invalid_configuration;
  const auto refuse = [](CudaError error, const std::string& why, const char* help) {
    throw Refusal(error, why, help, Weight::error);
  };
  if (is_empty(launch.grid)) {
    throw Refusal(
        bad_shape, fmt::format("its grid of {} blocks is empty", shown(launch.grid)),
        "round the number of blocks up, as in (n + tile - 1) / tile, and skip a launch that has nothing to do");
  }
  if (is_empty(launch.block))
    refuse(bad_shape, fmt::format("its block of {} threads is empty", shown(launch.block)),
           "every extent of a block is at least 1");
  if (exceeds(launch.block, kMaxBlock) || launch.block.volume() > kMaxBlockThreads) {
    refuse(bad_shape,
           fmt::format("its block is {} threads, and the limit is 1024 in all and 64 in z", shown(launch.block)),
           "use smaller blocks and more of them; the grid comes first in <<<grid, block>>>");
  }
  if (exceeds(launch.grid, kMaxGrid)) {
    refuse(bad_shape, fmt::format("its grid is {} blocks, and the limit in y and z is 65535", shown(launch.grid)),
           "put the long axis in x, or give each block more to do; a huge count may be a negative one");
  }
  const std::uint32_t by_registers = 32 * resident_warps(kernel.registers);
  if (launch.block.volume() > kernel.max_threads && kernel.max_threads < by_registers) {
    refuse(CudaError::invalid_value,
           fmt::format("its block has {} threads, and its __launch_bounds__ allow {}", launch.block.volume(),
                       kernel.max_threads),
           "make the launch and the bounds agree");
  }
  if (launch.block.volume() > kernel.max_threads) {
    refuse(CudaError::launch_out_of_resources,
           fmt::format("{} threads of {} registers each need more than a block's {}", launch.block.volume(),
                       kernel.registers, kRegistersPerBlock),
           "use a smaller block, or declare its size with __launch_bounds__ so that the compiler uses fewer registers");
  }
  if (launch.shared_bytes > kernel.max_dynamic_shared_bytes) {
    refuse(CudaError::invalid_value,
           fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}", launch.shared_bytes,
                       kernel.max_dynamic_shared_bytes),
           "use a smaller tile; more than 48 KB in all needs cudaFuncSetAttribute first");
  }
  if (kernel.local_bytes >= kMaxLocalBytes) {
    refuse(CudaError::invalid_value,
           fmt::format("each thread needs {} KB of local memory, and the limit is 512", kernel.local_bytes >> 10),
           "an array declared in a kernel exists once for every thread: spread the work over threads instead");
  }
}

}  // namespace gridmark
