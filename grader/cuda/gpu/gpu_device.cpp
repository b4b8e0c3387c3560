#include "cuda/gpu/gpu_device.h"

#include "cuda/gpu/kernel_fault.h"
#include "evidence/finding_log.h"
#include "support/overloaded.h"

namespace gridmark::gpu {
namespace {

constexpr std::size_t kDefaultStackBytes = 1024;

}  // namespace

template <class Work>
auto GpuDevice::guarded(Work&& work) {
  const Watchdog::Charge charge(bench_.watchdog);
  try {
    return work();
  } catch (const DriverError& error) {
    if (std::optional<Finding> fault = kernel_fault(error.result)) throw Stopped(std::move(*fault));
    throw;
  }
}

GpuDevice::GpuDevice(BenchContext& bench, std::shared_ptr<Program> program)
    : bench_(bench),
      driver_(bench.driver),
      program_(std::move(program)),
      textures_(driver_, bench.pool),
      streams_(driver_) {
  // Unguarded, so that a fault from before this program ran is never taken for its own.
  program_->reset_variables();
  driver_.synchronize();
}

GpuDevice::~GpuDevice() {
  settle();
  // The driver keeps the local memory of the hungriest kernel so far, for every thread that the card can hold.
  if (grew_stack_) driver_.set_limit.unchecked(CU_LIMIT_STACK_SIZE, kDefaultStackBytes);
}

void GpuDevice::settle() {
  const Watchdog::Charge charge(bench_.watchdog);
  driver_.synchronize.unchecked();
}

Address GpuDevice::variable(const std::string& symbol) {
  return guarded([&] { return program_->variable(symbol); });
}

Address GpuDevice::allocate(std::uint64_t bytes, ArrayLabel /*label*/) {
  return guarded([&] {
    // A replay may share it between its two lives as well, because a free is recorded as a wait for the device.
    if (const auto fit = freed_.lower_bound(bytes); fit != freed_.end()) {
      const Address address = freed_.extract(fit).mapped();
      bench_.pool.poison(blocks_.at(address));
      return address;
    }
    Block block = bench_.pool.take(bytes);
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
  if (is_download(copy)) driver_.synchronize_stream(stream);
  if (traffic_ != nullptr && is_download(copy)) traffic_->downloaded(host);
  if (traffic_ != nullptr && is_upload(copy)) traffic_->uploaded(host);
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
    // Memory that others hold is not the program's fault; local arrays that even the empty card could not hold are.
    if (error.result != CUDA_ERROR_OUT_OF_MEMORY ||
        local_bytes * bench_.context.resident_threads() < info().memory_bytes)
      throw;
    return CudaError::memory_allocation;
  }
  return CudaError::success;
}

void GpuDevice::count_towards_lap() {
  if (!lap_commands_ || ++*lap_commands_ <= Stopwatch::kCommandsPerLap) return;
  streams_.join();
  bench_.stopwatch.lap();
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
  bench_.watchdog.restart();
  driver_.synchronize();
  for (const auto& [address, block] : blocks_) driver_.fill(address, kPoison, block.bytes(), nullptr);
  textures_.poison_arrays();
  program_->reset_variables();
  driver_.synchronize();
}

double GpuDevice::time(const Recording& recording, const ReplayOptions& options) {
  return guarded([&] {
    return bench_.stopwatch.milliseconds_of([&] {
      streams_.fork();
      lap_commands_ = 0;
      recording.replay(*this, options);
      lap_commands_.reset();
      streams_.join();
    });
  });
}

}  // namespace gridmark::gpu
