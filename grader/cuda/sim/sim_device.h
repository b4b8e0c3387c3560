// The simulator runs PTX on the CPU, in a fixed order. decode/ and isa/ turn each kernel into a Program. A
// KernelRunner runs the blocks of a launch in turn, and warp_scheduler.cpp interprets one warp at a time. Memory is a
// set of Regions. The observers in checks/ watch the run, find faults and races, and count traffic.
#pragma once

#include "cuda/server/simulated_card.h"
#include "cuda/sim/image.h"
#include "cuda/sim/kernel_runner.h"
#include "cuda/sim/line_marks.h"
#include "evidence/unreached.h"

namespace gridmark::sim {

struct SimOptions {
  int architecture = 80;
  u64 instruction_limit = 0;
  bool reports_conditions = false;  ///< to Observer::on_condition, which a LineCounter needs to tell what is useful
  Schedule schedule = Schedule::forward;
  bool downloads_own_poison = false;  ///< unwritten bytes reach the host as the image's poison, and not as kPoison
};

/// Runs each command to its end as it is submitted.
class SimDevice : public Device {
 public:
  /// `resources` are what ptxas reports for the optimised build, whichever build `image` holds.
  SimDevice(Image& image, const ResourceTable& resources, SimOptions options, PrintedOutput& output);

  /// The observers must stay alive until they are replaced. A checker is right only if it sees every command.
  void observe(std::vector<Observer*> observers);
  /// Tells `hook` of every line that is run, which is slow. Call it before the first launch.
  void follow_lines(LineHook hook) { line_hook_ = std::move(hook); }
  /// If set, this is given the name of each new allocation and CUDA array.
  std::function<void(const std::string&)> on_allocation;
  u64 executed() const { return machine_.executed; }
  /// The most global memory that variables and allocations have held at once.
  u64 peak_bytes() const { return peak_bytes_; }
  /// The module's kernels and lines that no launch so far has come to.
  Unreached unreached();

  const DeviceInfo& info() const override { return info_; }
  KernelInfo kernel(std::size_t index) override;
  Address variable(const std::string& symbol) override;
  Address allocate(u64 bytes, ArrayLabel label) override;
  Handle create(const call::AllocateArray& array) override;
  Handle create(const call::CreateTexture& texture) override;
  Handle create(const call::CreateSurface& surface) override;
  Handle create(const call::CreateStream& stream) override;
  Handle create(const call::CreateEvent& /*event*/) override { return next_handle_++; }
  void free(Address allocation) override;
  void free_array(Handle array) override { free(array); }
  void destroy(const call::Destroy& object) override;
  CudaError submit(const Command& command, std::span<std::byte> data) override;
  CudaError submit_noting_uses(const Command& launch, std::span<std::byte> parameters, LaunchUses& uses) override;
  MirrorBlock allocate_mirrored(u64 bytes, ArrayLabel label) override;
  void start_mirror(Address address) override;
  void zero_mirror(const call::Fill& zeros) override { machine_.find_global(zeros.address)->zeroed = true; }
  void read_mirror(std::span<std::byte> data, Address from) override;
  void write_mirror(Address to, std::span<std::byte> data, std::span<const ByteRun> runs) override;
  void count_as_written(MemoryRange range) override;
  void count_as_unwritten(Address allocation) override { machine_.find_global(allocation)->forget(); }
  void download_for_caller(std::span<std::byte> data, Address from) override;
  void upload_for_caller(Address to, std::span<const std::byte> data) override;
  std::vector<bool> unwritten_elements(MemoryRange allocation, std::size_t element_bytes) override;
  void rewind() override;

 protected:
  /// The region and offset of one row of a side of a copy, which is device memory or a CUDA array.
  std::pair<Region*, u64> row(const call::CopyEnd& end, u64 y, u64 z) const;
  virtual void copy(const call::Copy& copy, std::span<std::byte> host);
  virtual void fill(const call::Fill& fill);
  virtual void launch(const call::Launch& launch, std::span<const std::byte> parameters);
  /// Makes a copy between the host and its mirror, which the checkers of the device's operations do not see.
  void copy_for_host(const call::Copy& transfer, std::span<std::byte> host);
  /// A runner of `program`, which is the kernel's own or a copy with probes.
  KernelRunner& runner(std::size_t kernel, const Program& program);
  /// The kernel's program, with the probes that the options ask for.
  const Program& program(std::size_t kernel);

  Image& image_;
  DeviceInfo info_;
  Machine machine_;

 private:
  Region& add_region(ptx::Space space, u64 bytes, ArrayLabel label);
  void initialise_variables();
  void unobserved(const std::function<void()>& work);

  const ResourceTable& resources_;
  bool reports_conditions_;
  u8 download_poison_ = kPoison;
  u64 live_bytes_ = 0, peak_bytes_ = 0;
  std::set<Address> set_aside_;  ///< allocated for a mirror that has not started, and so not counted
  bool has_mirrors_ = false;
  std::map<Handle, call::AllocateArray> arrays_;  ///< an array's handle is its region's address
  LineHook line_hook_;
  std::map<std::size_t, Program> probed_programs_;  ///< by kernel
  std::deque<Program> marked_programs_;
  std::map<std::pair<std::size_t, const Program*>, KernelRunner> runners_;
  Handle next_handle_ = 0x100;
};

}  // namespace gridmark::sim
