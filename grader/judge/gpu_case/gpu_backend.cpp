#include "judge/gpu_case/gpu_backend.h"

#include "cuda/gpu/card_lock.h"
#include "judge/gpu_case/gpu_cases.h"
#include "judge/timing/peaks.h"
#include "support/errors.h"

namespace gridmark::gpu {
namespace {

/// Not the user's own temporary folder: every user of the card must find the same lock.
constexpr const char* kLockFolder = "/tmp";
/// Longer than any one case of another process takes.
constexpr std::chrono::minutes kLockPatience(5);

}  // namespace

/// Everything that touches the card does so in a turn, because even making a context disturbs another's timing.
struct Runner::State {
  State(LastWords last_words, const RunnerOptions& options)
      : device(driver.first_device(options.harness.empty() ? std::max(options.cuda_major, CUDA_VERSION / 1000)
                                                           : options.cuda_major)) {
    const CardLock::Turn turn = lock.take();
    rig = std::make_unique<Rig>(driver, device, options.harness, std::move(last_words));
    referee = std::make_unique<Referee>(*rig);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    const CardLock::Turn turn = lock.take();
    referee.reset();
    rig.reset();
  }

  template <class Work>
  auto in_turn(Work work) {
    const CardLock::Turn turn = lock.take();
    spent = true;
    rig->context.make_current();
    auto result = work();
    if (rig->pool.idle_bytes() > rig->context.info().memory_bytes / 16) rig->pool.trim();
    spent = driver.synchronize.unchecked() != CUDA_SUCCESS;
    return result;
  }

  Driver driver;
  CUdevice device;
  CardLock lock{kLockFolder, driver.uuid_of(device), kLockPatience};
  std::unique_ptr<Rig> rig;
  std::unique_ptr<Referee> referee;
  bool spent = false;
};

Runner::Runner(LastWords last_words, const RunnerOptions& options) {
  try {
    state_ = std::make_unique<State>(std::move(last_words), options);
  } catch (const DriverError& error) {
    throw SetupError(std::string("the NVIDIA driver offers no usable GPU: ") + error.what());
  }
}

Runner::~Runner() = default;

const Card& Runner::card() const { return state_->rig->context.card(); }

CaseRun Runner::run(const Assignment& assignment, const Contenders& contenders, const Case& c) {
  return state_->in_turn([&] { return state_->referee->run(assignment, contenders, c); });
}

Peaks Runner::measure_peaks() {
  return state_->in_turn([&] { return gpu::measure_peaks(*state_->rig); });
}

bool Runner::spent() const { return state_->spent; }

}  // namespace gridmark::gpu
