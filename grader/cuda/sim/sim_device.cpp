#include "cuda/sim/sim_device.h"

#include <algorithm>
#include <utility>

#include "cuda/server/residency.h"
#include "cuda/server/simulated_card.h"
#include "cuda/sim/mirror_recorder.h"
#include "cuda/sim/probes.h"
#include "cuda/sim/use_recorder.h"
#include "support/errors.h"
#include "support/overloaded.h"

namespace gridmark::sim {
namespace {

constexpr u64 kLargestAllocation = 0xffff0000;
/// Copies and fills count towards the limit of instructions, roughly by the time that they take to simulate.
constexpr u64 kTransferBytesPerInstruction = 32;

}  // namespace

SimDevice::SimDevice(Image& image, const ResourceTable& resources, SimOptions options, PrintedOutput& output)
    : image_(image),
      info_(simulated_card(options.architecture).value()),
      resources_(resources),
      reports_conditions_(options.reports_conditions) {
  machine_.output = &output;
  machine_.instruction_limit = options.instruction_limit;
  machine_.schedule = options.schedule;
  machine_.poison = image.poison();
  if (options.downloads_own_poison) download_poison_ = image.poison();
  for (const ptx::Variable* variable : image.globals())
    add_region(variable->space, variable->bytes, image.label_of(*variable));
  initialise_variables();
}

void SimDevice::observe(std::vector<Observer*> observers) {
  const auto found =
      std::ranges::find_if(observers, [](const Observer* each) { return each->interest().instructions; });
  machine_.instruction_observer = found == observers.end() ? nullptr : *found;
  machine_.observers = std::move(observers);
}

Region& SimDevice::add_region(ptx::Space space, u64 bytes, ArrayLabel label) {
  if (bytes > kLargestAllocation) throw Unsupported("an allocation of 4 GB or more in the simulator");
  const Address base = global_base(machine_.globals.size());
  Region& region = *machine_.globals.emplace_back(std::make_unique<Region>(space, base, bytes, std::move(label)));
  region.id = machine_.next_region_id++;
  live_bytes_ += space == ptx::Space::global ? bytes : 0;
  peak_bytes_ = std::max(peak_bytes_, live_bytes_);
  return region;
}

void SimDevice::initialise_variables() {
  for (std::size_t i = 0; i < image_.globals().size(); ++i) {
    const ptx::Variable& variable = *image_.globals()[i];
    Region& region = *machine_.globals[i];
    region.bytes.clear();
    region.mark(0, region.size, true);
    std::ranges::copy(std::as_bytes(std::span(variable.initial)), region.bytes.data());
    for (const ptx::Relocation& relocation : variable.relocations) {
      const u64 address =
          (image_.address_of(relocation.symbol).value_or(0) + relocation.addend) >> (8 * relocation.skipped_bytes);
      std::memcpy(&region.bytes[relocation.offset], &address, std::min<std::size_t>(relocation.bytes, sizeof address));
    }
  }
}

KernelInfo SimDevice::kernel(std::size_t index) {
  const ptx::Function& function = image_.module().functions[index];
  const auto found = resources_.find(function.name);
  return kernel_info(found == resources_.end() ? KernelResources{} : found->second, function.max_threads);
}

Address SimDevice::variable(const std::string& symbol) { return image_.address_of(symbol).value(); }

Address SimDevice::allocate(u64 bytes, ArrayLabel label) {
  if (on_allocation) on_allocation(label.name);
  Region& region = add_region(ptx::Space::global, bytes, std::move(label));
  region.allocated = true;
  return region.base;
}

void SimDevice::free(Address allocation) {
  Region& region = *machine_.find_global(allocation);
  region.freed = true;
  if (set_aside_.erase(allocation) == 0) live_bytes_ -= region.size;
}

MirrorBlock SimDevice::allocate_mirrored(u64 bytes, ArrayLabel label) {
  const u64 peak = peak_bytes_;
  Region& region = *machine_.find_global(allocate(bytes, std::move(label)));
  live_bytes_ -= bytes;
  peak_bytes_ = peak;
  const Address address = mappable_base(global_index(region.base), bytes);
  if (address != 0) region.base = address;
  set_aside_.insert(region.base);
  return {region.base, address};
}

void SimDevice::start_mirror(Address address) {
  Region& region = *machine_.find_global(address);
  region.mirrored = has_mirrors_ = true;
  if (set_aside_.erase(address) != 0) live_bytes_ += region.size;
  peak_bytes_ = std::max(peak_bytes_, live_bytes_);
  // The host runs beside a kernel as a stream does, and could change what the kernel waits for.
  machine_.has_streams = true;
}

void SimDevice::copy_for_host(const call::Copy& transfer, std::span<std::byte> host) {
  machine_.notify(&Observer::on_mirror_copy, transfer);
  const std::vector<Observer*> observers = std::exchange(machine_.observers, {});
  try {
    copy(transfer, host);
  } catch (...) {
    machine_.observers = observers;
    throw;
  }
  machine_.observers = observers;
}

void SimDevice::read_mirror(std::span<std::byte> data, Address from) {
  copy_for_host(download_of({from, data.size()}), data);
}

void SimDevice::write_mirror(Address to, std::span<std::byte> data, std::span<const ByteRun> runs) {
  machine_.notify(&Observer::on_mirror_copy, upload_of({to, data.size()}));
  Region& region = *machine_.find_global(to);
  for (const ByteRun run : runs) {
    const u64 offset = run.begin - runs.front().begin;
    region.write(to - region.base + offset, run.end - run.begin, &data[offset]);
  }
}

void SimDevice::count_as_written(MemoryRange range) {
  Region& region = *machine_.find_global(range.base);
  region.mark(range.base - region.base, range.bytes, true);
}

Handle SimDevice::create(const call::AllocateArray& array) {
  const Extent& texels = array.texels;
  ArrayLabel label{"cudaArray" + std::to_string(arrays_.size() + 1), array.format.bytes(), {}};
  for (const u64 extent : {texels.depth, texels.height, texels.width}) {
    if (extent != 0) label.extents.push_back(extent);
  }
  const Handle handle = allocate(array_bytes(array), std::move(label));
  arrays_[handle] = array;
  return handle;
}

Handle SimDevice::create(const call::CreateTexture& texture) {
  Region* region = machine_.find_global(texture.address);
  Texture object{texture, region, texture.address - region->base};
  if (texture.resource == call::Resource::array) {
    const call::AllocateArray& array = arrays_.at(texture.address);
    object.spec.texels = array.texels;
    object.spec.format = array.format;
    object.spec.pitch = array.texels.width * array.format.bytes();
  }
  machine_.textures.emplace(next_handle_, object);
  return next_handle_++;
}

Handle SimDevice::create(const call::CreateSurface& surface) {
  return create(call::CreateTexture{.address = surface.array, .resource = call::Resource::array});
}

Handle SimDevice::create(const call::CreateStream& stream) {
  machine_.has_streams = true;
  machine_.notify(&Observer::on_stream, next_handle_, stream.non_blocking != 0);
  return next_handle_++;
}

void SimDevice::destroy(const call::Destroy& object) {
  if (const auto texture = machine_.textures.find(object.handle); texture != machine_.textures.end()) {
    texture->second.destroyed = true;
  }
}

std::pair<Region*, u64> SimDevice::row(const call::CopyEnd& end, u64 y, u64 z) const {
  Region* region = machine_.find_global(end.address);
  if (end.place == call::Place::device)
    return {region, end.address - region->base + (z * end.rows_per_slice + y) * end.pitch};
  const call::AllocateArray& array = arrays_.at(end.address);
  const u64 rows = (end.origin.depth + z) * std::max<u64>(array.texels.height, 1) + end.origin.height + y;
  return {region, rows * array.texels.width * array.format.bytes() + end.origin.width};
}

void SimDevice::copy(const call::Copy& copy, std::span<std::byte> host) {
  const u64 width = copy.bytes.width;
  std::byte* packed = host.data();
  for (u64 z = 0; z < copy.bytes.depth; ++z) {
    for (u64 y = 0; y < copy.bytes.height; ++y) {
      if (copy.from.place == call::Place::host) {
        const auto [region, offset] = row(copy.to, y, z);
        machine_.notify(&Observer::on_transfer, *region, offset, width, packed);
        region->write(offset, width, packed);
        packed += width;
        continue;
      }
      const auto [source, source_offset] = row(copy.from, y, z);
      machine_.notify(&Observer::on_transfer, *source, source_offset, width, nullptr);
      if (copy.to.place == call::Place::host) {
        source->read(source_offset, width, packed, download_poison_);
        packed += width;
      } else {
        const auto [region, offset] = row(copy.to, y, z);
        machine_.notify(&Observer::on_transfer, *region, offset, width, &source->bytes[source_offset]);
        region->copy_from(offset, *source, source_offset, width);
      }
    }
  }
  machine_.executed += copy.bytes.depth * copy.bytes.height * (1 + width / kTransferBytesPerInstruction);
}

void SimDevice::fill(const call::Fill& fill) {
  const std::vector<std::byte> line(fill.width, static_cast<std::byte>(fill.value));
  for (u64 y = 0; y < fill.height; ++y) {
    const auto [region, offset] = row({call::Place::device, fill.address, fill.pitch, 0, {}}, y, 0);
    machine_.notify(&Observer::on_transfer, *region, offset, fill.width, line.data());
    region->write(offset, fill.width, line.data());
  }
  machine_.executed += fill.height * (1 + fill.width / kTransferBytesPerInstruction);
}

const Program& SimDevice::program(std::size_t kernel) {
  if (!reports_conditions_) return image_.program(kernel);
  if (!probed_programs_.contains(kernel)) probed_programs_[kernel] = probe_conditions(image_.program(kernel));
  return probed_programs_[kernel];
}

KernelRunner& SimDevice::runner(std::size_t kernel, const Program& program) {
  const std::pair key{kernel, &program};
  if (const auto known = runners_.find(key); known != runners_.end()) return known->second;
  const Program& marked = line_hook_ ? marked_programs_.emplace_back(mark_lines(program, line_hook_)) : program;
  return runners_.try_emplace(key, machine_, marked).first->second;
}

void SimDevice::launch(const call::Launch& launch, std::span<const std::byte> parameters) {
  runner(launch.kernel, program(launch.kernel))
      .run(launch, parameters, residency(info_, kernel(launch.kernel), launch).blocks());
}

Unreached SimDevice::unreached() {
  Unreached unreached = image_.all_code();
  for (const auto& [key, runner] : runners_) {
    unreached.kernels.erase(image_.module().functions[key.first].name);
    const std::vector<bool> reached = runner.launch().reached();
    for (std::size_t pc = 0; pc < reached.size(); ++pc) {
      if (reached[pc]) unreached.lines.erase(runner.launch().program.code[pc].line);
    }
  }
  return unreached;
}

CudaError SimDevice::submit(const Command& command, std::span<std::byte> data) {
  if (machine_.executed > machine_.instruction_limit && !std::holds_alternative<call::Launch>(command)) {
    throw Stopped(FindingKind::timeout, 0,
                  {"its launches and copies passed the simulator's limit of work for one case",
                   "look for a host loop that never ends, or copies far larger than the problem"});
  }
  machine_.notify(&Observer::on_command, command);
  std::visit(Overloaded{[&](const call::Copy& c) { copy(c, data); }, [&](const call::Fill& f) { fill(f); },
                        [&](const call::Launch& l) { launch(l, data); }, [](const auto& /*ordering*/) {}},
             command);
  return CudaError::success;
}

CudaError SimDevice::submit_noting_uses(const Command& launch, std::span<std::byte> parameters, LaunchUses& uses) {
  UseRecorder recorder(machine_, uses);
  std::optional<MirrorRecorder> mirrors;
  if (has_mirrors_) mirrors.emplace(machine_, uses.mirrored);
  return submit(launch, parameters);
}

void SimDevice::unobserved(const std::function<void()>& work) {
  std::vector<Observer*> observers = std::exchange(machine_.observers, {});
  work();
  machine_.observers = std::move(observers);
}

void SimDevice::download_for_caller(std::span<std::byte> data, Address from) {
  unobserved([&] { download(data, from); });
}

void SimDevice::upload_for_caller(Address to, std::span<const std::byte> data) {
  unobserved([&] { upload(to, data); });
}

std::vector<bool> SimDevice::unwritten_elements(MemoryRange allocation, std::size_t element_bytes) {
  const Region& region = *machine_.find_global(allocation.base);
  std::vector<bool> unwritten(region.unwritten == 0 ? 0 : allocation.bytes / element_bytes);
  for (std::size_t i = 0; i < unwritten.size(); ++i)
    unwritten[i] = !region.holds_values(i * element_bytes, element_bytes);
  return unwritten;
}

void SimDevice::rewind() {
  machine_.executed = 0;
  machine_.heap = {};
  for (const auto& region : machine_.globals) {
    region->freed = false;
    region->forget();
  }
  for (auto& [handle, texture] : machine_.textures) texture.destroyed = false;
  initialise_variables();
}

}  // namespace gridmark::sim
