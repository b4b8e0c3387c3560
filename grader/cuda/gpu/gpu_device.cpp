#include "cuda/gpu/gpu_device.h"

#include "evidence/finding_log.h"
#include "support/overloaded.h"

namespace gridmark::gpu {
namespace {

constexpr std::size_t kDefaultStackBytes = 1024;

/// Throws Stopped for an error that only a kernel's own code causes. The card does not say which launch or line it was.
void throw_if_kernel_fault(CUresult result) {
  const auto fault = [](FindingKind kind, const std::string& what, const char* help) {
    const std::string subject = "a kernel on the GPU";
    Stopped stopped({.kind = kind, .subject = subject, .message = subject + " " + what, .help = help});
    stopped.is_of_earlier_call = true;
    return stopped;
  };
  switch (result) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
      throw fault(FindingKind::out_of_bounds, "accesses an illegal address",
                  "look for an index that overflows, or a guard that fails, at this size; compute-sanitizer names "
                  "the line");
    case CUDA_ERROR_MISALIGNED_ADDRESS:
      throw fault(FindingKind::misaligned, "accesses a misaligned address",
                  "a vector access needs an address that is a multiple of its width; rows of odd length break that");
    case CUDA_ERROR_ASSERT:
      throw fault(FindingKind::crash, "fails an assertion", "what the case printed says which, and in which thread");
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
      throw fault(FindingKind::crash, "overruns its stack", "look for deep recursion, or an index past a local array");
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_INVALID_PC:
      throw fault(FindingKind::crash, "traps or crashes",
                  "look for __trap(), a bad function pointer or an index past a shared array; compute-sanitizer "
                  "names the line");
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
      // This proves no fault. ptxas 13.0 makes one of some right uses of cp.async with a cache hint, for example.
      throw DriverError(result,
                        "the GPU met an illegal instruction, which can come from NVIDIA's assembler as well as from "
                        "the code; compute-sanitizer names the line");
    default: return;
  }
}

}  // namespace

template <class Work>
auto GpuDevice::guarded(Work&& work) {
  const Watchdog::Charge charge(watchdog_);
  try {
    return work();
  } catch (const DriverError& error) {
    throw_if_kernel_fault(error.result);
    throw;
  }
}

GpuDevice::GpuDevice(const Context& context, MemoryPool& pool, Watchdog& watchdog, std::shared_ptr<Program> program)
    : context_(context),
      pool_(pool),
      watchdog_(watchdog),
      driver_(context.driver),
      program_(std::move(program)),
      textures_(driver_, pool),
      streams_(driver_) {
  // These calls are not `guarded`, so that a fault from before this program ran is never blamed on it.
  program_->reset_variables();
  driver_.synchronize();
}

GpuDevice::~GpuDevice() {
  settle();
  // The driver keeps as much local memory as any kernel so far has needed, for every thread that the card can hold.
  if (grew_stack_) driver_.set_limit.unchecked(CU_LIMIT_STACK_SIZE, kDefaultStackBytes);
}

void GpuDevice::settle() {
  const Watchdog::Charge charge(watchdog_);
  driver_.synchronize.unchecked();
}

Address GpuDevice::variable(const std::string& symbol) {
  return guarded([&] { return program_->variable(symbol); });
}

Address GpuDevice::allocate(std::uint64_t bytes, ArrayLabel /*label*/) {
  return guarded([&] {
    // A freed block is reused, once the work that a stream-ordered free may have left on it has ended. That is safe in
    // a replay too, because the Session records a wait unless the allocation follows every free.
    if (const auto fit = freed_.lower_bound(bytes); fit != freed_.end()) {
      const Address address = freed_.extract(fit).mapped();
      driver_.synchronize();
      pool_.poison(blocks_.at(address));
      return address;
    }
    Block block = pool_.take(bytes);
    const Address address = block.address();
    blocks_.emplace(address, std::move(block));
    return address;
  });
}

Handle GpuDevice::create(const call::AllocateArray& array) {
  return guarded([&] { return textures_.create(array); });
}

Handle GpuDevice::create(const call::CreateTexture& texture) {
  return guarded([&] { return textures_.create(texture); });
}

Handle GpuDevice::create(const call::CreateSurface& surface) {
  return guarded([&] { return textures_.create(surface); });
}

Handle GpuDevice::create(const call::CreateStream& stream) {
  return guarded([&] { return streams_.create(stream); });
}

Handle GpuDevice::create(const call::CreateEvent& event) {
  return guarded([&] { return streams_.create(event); });
}

// The driver has taken its own copy of pageable host memory by the time that an upload returns.
void GpuDevice::copy(const call::Copy& copy, std::span<std::byte> host) {
  CUstream stream = streams_.enter(copy.stream);
  const bool one_run = copy.bytes.height == 1 && copy.bytes.depth == 1 && copy.to.place != call::Place::array &&
                       copy.from.place != call::Place::array;
  if (!one_run) {
    textures_.copy(copy, host, stream);
  } else if (is_upload(copy)) {
    driver_.upload(copy.to.address, host.data(), copy.bytes.width, stream);
  } else if (is_download(copy)) {
    driver_.download(host.data(), copy.from.address, copy.bytes.width, stream);
  } else {
    driver_.copy(copy.to.address, copy.from.address, copy.bytes.width, stream);
  }
  if (is_download(copy) && timer_ == nullptr) driver_.synchronize_stream(stream);
}

void GpuDevice::fill(const call::Fill& fill) {
  CUstream stream = streams_.enter(fill.stream);
  const auto value = static_cast<unsigned char>(fill.value);
  if (fill.height == 1) return driver_.fill(fill.address, value, fill.width, stream);
  driver_.fill_2d(fill.address, fill.pitch, value, fill.width, fill.height, stream);
}

CudaError GpuDevice::launch(const call::Launch& launch, std::span<std::byte> parameters) {
  const std::uint64_t local_bytes = program_->kernel(launch.kernel).local_bytes;
  grew_stack_ = grew_stack_ || local_bytes > kDefaultStackBytes;
  try {
    program_->launch(launch, parameters, streams_.enter(launch.stream));
  } catch (const DriverError& error) {
    if (error.result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE) return CudaError::cooperative_launch_too_large;
    // Running out of memory is the program's doing only if even an empty card could not hold its local arrays.
    if (error.result != CUDA_ERROR_OUT_OF_MEMORY || local_bytes * context_.resident_threads() < info().memory_bytes)
      throw;
    return CudaError::memory_allocation;
  }
  return CudaError::success;
}

void GpuDevice::count_towards_lap() {
  if (timer_ == nullptr || ++lap_commands_ <= Timer::kCommandsPerLap) return;
  streams_.join();
  timer_->lap();
  streams_.fork();
  lap_commands_ = 1;
}

CudaError GpuDevice::submit(const Command& command, std::span<std::byte> data) {
  CudaError error = CudaError::success;
  guarded([&] {
    if (!std::holds_alternative<call::Synchronize>(command)) count_towards_lap();
    std::visit(Overloaded{[&](const call::Copy& c) { copy(c, data); }, [&](const call::Fill& f) { fill(f); },
                          [&](const call::Launch& l) { error = launch(l, data); },
                          [&](const auto& ordering) { streams_.submit(ordering); }},
               command);
  });
  return error;
}

void GpuDevice::rewind() {
  watchdog_.restart();
  driver_.synchronize();
  for (const auto& [address, block] : blocks_) driver_.fill(address, kPoison, block.bytes(), nullptr);
  textures_.poison_arrays();
  program_->reset_variables();
  driver_.synchronize();
}

double GpuDevice::time(const Recording& recording, Timer& timer) {
  return guarded([&] {
    const Staging& staging = staging_ ? *staging_ : staging_.emplace(driver_, recording);
    const auto submit_steps = [&](Recording::Issuer issuer) {
      std::size_t number = 0;
      for (const Recording::Step& step : recording.steps()) {
        const std::span<std::byte> data = staging.data_of(number++);
        if (step.issuer == issuer && (issuer == Recording::Issuer::program || is_upload(step.command)))
          submit(step.command, data);
      }
    };
    timer.start();
    streams_.fork();
    timer_ = &timer;
    lap_commands_ = 0;
    submit_steps(Recording::Issuer::program);
    timer_ = nullptr;
    streams_.join();
    const double ms = timer.stop();
    submit_steps(Recording::Issuer::caller);
    driver_.synchronize();
    return ms;
  });
}

}  // namespace gridmark::gpu
