#include "judge/gpu_case/gpu_backend.h"

#include "judge/gpu_case/gpu_cases.h"
#include "support/errors.h"

namespace gridmark::gpu {
namespace {

/// Not the user's own temporary folder: every user of the card must find the same lock.
constexpr const char* kLockFolder = "/tmp";
/// How long to wait for the card. It is longer than any one case of another process takes.
constexpr std::chrono::minutes kLockPatience(5);

}  // namespace

GpuBackend::GpuBackend(OnOverdue on_overdue, const GpuOptions& options) try
    : device_(driver_.first_device(std::max(options.cuda_major, options.harness.empty() ? CUDA_VERSION / 1000 : 0))),
      lock_(kLockFolder, driver_.uuid_of(device_), kLockPatience) {
  const CardLock::Turn turn = lock_.take();
  bench_ = std::make_unique<BenchContext>(driver_, device_, options.harness, std::move(on_overdue));
  cases_ = std::make_unique<GpuCases>(*bench_);
} catch (const DriverError& error) {
  throw SetupError(std::string("the NVIDIA driver offers no usable GPU: ") + error.what());
}

GpuBackend::~GpuBackend() {
  const CardLock::Turn turn = lock_.take();
  cases_.reset();
  bench_.reset();
}

auto GpuBackend::with_card(auto work) {
  const CardLock::Turn turn = lock_.take();
  spent_ = true;
  bench_->context.make_current();
  auto result = work();
  if (bench_->pool.idle_bytes() > bench_->context.info().memory_bytes / 16) bench_->pool.trim();
  spent_ = driver_.synchronize.unchecked() != CUDA_SUCCESS;
  return result;
}

const Card& GpuBackend::card() const { return bench_->context.card(); }

CaseRun GpuBackend::run(const Assignment& assignment, const CaseBuilds& builds, const Case& c) {
  return with_card([&] { return cases_->run(assignment, builds, c); });
}

Peaks GpuBackend::measure_peaks() {
  return with_card([&] { return gpu::measure_peaks(*bench_); });
}

}  // namespace gridmark::gpu
