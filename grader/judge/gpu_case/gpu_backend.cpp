#include "judge/gpu_case/gpu_backend.h"

#include "cuda/gpu/card_lock.h"
#include "judge/gpu_case/gpu_cases.h"
#include "judge/timing/peaks.h"
#include "support/errors.h"

namespace gridmark::gpu {
namespace {

/// Not the user's own temporary folder: every user of the card must find the same lock.
constexpr const char* kLockFolder = "/tmp";
/// How long to wait for the card. It is longer than any one case of another process takes.
constexpr std::chrono::minutes kLockPatience(5);

}  // namespace

/// Everything that touches the card holds the card's lock, because even making a context disturbs another process's
/// timing.
struct GpuBackend::State {
  State(OnOverdue on_overdue, const GpuOptions& options)
      : device(driver.first_device(options.harness.empty() ? std::max(options.cuda_major, CUDA_VERSION / 1000)
                                                           : options.cuda_major)) {
    const CardLock::Turn turn = lock.take();
    bench = std::make_unique<BenchContext>(driver, device, options.harness, std::move(on_overdue));
    cases = std::make_unique<GpuCases>(*bench);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    const CardLock::Turn turn = lock.take();
    cases.reset();
    bench.reset();
  }

  template <class Work>
  auto in_turn(Work work) {
    const CardLock::Turn turn = lock.take();
    spent = true;
    bench->context.make_current();
    auto result = work();
    if (bench->pool.idle_bytes() > bench->context.info().memory_bytes / 16) bench->pool.trim();
    spent = driver.synchronize.unchecked() != CUDA_SUCCESS;
    return result;
  }

  Driver driver;
  CUdevice device;
  CardLock lock{kLockFolder, driver.uuid_of(device), kLockPatience};
  std::unique_ptr<BenchContext> bench;
  std::unique_ptr<GpuCases> cases;
  bool spent = false;
};

GpuBackend::GpuBackend(OnOverdue on_overdue, const GpuOptions& options) {
  try {
    state_ = std::make_unique<State>(std::move(on_overdue), options);
  } catch (const DriverError& error) {
    throw SetupError(std::string("the NVIDIA driver offers no usable GPU: ") + error.what());
  }
}

GpuBackend::~GpuBackend() = default;

const Card& GpuBackend::card() const { return state_->bench->context.card(); }

CaseRun GpuBackend::run(const Assignment& assignment, const CaseBuilds& builds, const Case& c) {
  return state_->in_turn([&] { return state_->cases->run(assignment, builds, c); });
}

Peaks GpuBackend::measure_peaks() {
  return state_->in_turn([&] { return gpu::measure_peaks(*state_->bench); });
}

bool GpuBackend::spent() const { return state_->spent; }

}  // namespace gridmark::gpu
