#include "cuda/sim/sampling/sampled_device.h"

#include "support/errors.h"

namespace gridmark::sim {
namespace {

/// The most that may pass between the host and the device. What is uploaded beyond that is unknown.
constexpr u64 kMostHostBytes = 32 << 20;
/// The observers see this much at each end of a transfer, which is where the first and last blocks work.
constexpr u64 kShownBytes = 1024;

u64 initialised_bytes(const ptx::Variable& variable) {
  u64 bytes = variable.initial.size();
  for (const ptx::Relocation& relocation : variable.relocations)
    bytes = std::max<u64>(bytes, relocation.offset + relocation.bytes);
  return bytes;
}

}  // namespace

SampledDevice::SampledDevice(Image& image, const ResourceTable& resources, SimOptions options, SampleOptions sampling,
                             PrintedOutput& output)
    : SimDevice(image, resources, options, output),
      only_counts_(sampling.only_counts),
      sampler_(std::move(sampling), machine_, pager_) {
  info_.multiprocessors = sampler_.options().multiprocessors;
  machine_.pager = &pager_;
  machine_.instruction_limit = ~u64{0};
  for (std::size_t i = 0; i < machine_.globals.size(); ++i) {
    pager_.regions.push_back(std::make_unique<PagedRegion>(*machine_.globals[i], filled_contents({}),
                                                           initialised_bytes(*image.globals()[i])));
  }
}

Address SampledDevice::allocate(u64 bytes, ArrayLabel label) {
  const Address address = SimDevice::allocate(bytes, std::move(label));
  pager_.regions.push_back(std::make_unique<PagedRegion>(*machine_.globals.back(), unwritten_contents()));
  return address;
}

CudaError SampledDevice::submit_noting_uses(const Command& launch, std::span<std::byte> parameters, LaunchUses& uses) {
  const CudaError error = SimDevice::submit_noting_uses(launch, parameters, uses);
  // A race with the host is no block's finding, so a run of the -G build would not know which blocks confirm it.
  if (last_cover_ != LaunchCover::all_blocks) uses.mirrored = {};
  return error;
}

void SampledDevice::rewind() { throw std::logic_error("a sampled run cannot be replayed"); }

void SampledDevice::load(Address allocation, SharedContents contents) {
  const StridedBytes whole = StridedBytes::run(0, memory(allocation).region.size);
  memory(allocation).apply({std::move(contents), whole, whole});
}

StridedBytes SampledDevice::box_of(const call::CopyEnd& end, const Extent& bytes) const {
  StridedBytes box{0, bytes, bytes.width, bytes.width * bytes.height};
  if (end.place == call::Place::host) return box;
  box.base = row(end, 0, 0).second;
  if (bytes.height > 1) box.pitch = row(end, 1, 0).second - box.base;
  box.slice_pitch = bytes.depth > 1 ? row(end, 0, 1).second - box.base : box.pitch * bytes.height;
  return box;
}

void SampledDevice::show(PagedRegion& paged, const StridedBytes& box, const BoxCopy* copy) {
  const u64 count = std::min(box.extent.width, kShownBytes);
  for (const u64 offset : std::set{box.base, std::max(box.end() - count, std::min(box.base + count, box.end()))}) {
    const u64 end = std::min(offset + count, box.end());
    if (offset == end) continue;
    if (copy == nullptr) {
      machine_.notify(&Observer::on_transfer, paged.region, offset, end - offset, nullptr);
      continue;
    }
    paged.touch(offset, end, pager_.cost);
    std::array<std::byte, kShownBytes + kPageBytes> stored;
    bool is_unknown = paged.has_unknown(offset, end);
    for (u64 at = offset; at < end; at += kPageBytes) {
      Page page;
      copy->paste(at, page);
      is_unknown = is_unknown || page.unknown != 0;
      std::ranges::copy(page.bytes, &stored[at - offset]);
    }
    pager_.used_unknown = pager_.used_unknown || is_unknown;
    // As with a kernel's store, a transfer of or onto unknown bytes is not known to change them.
    machine_.notify(&Observer::on_transfer, paged.region, offset, end - offset,
                    is_unknown ? &paged.region.bytes[offset] : stored.data());
  }
}

void SampledDevice::write(PagedRegion& target, const BoxCopy& copy) {
  show(target, copy.to, &copy);
  target.apply(copy);
  has_unknown_ = has_unknown_ || target.may_have_unknown();
}

void SampledDevice::download(const Contents& source, const StridedBytes& box, std::span<std::byte> host) {
  const auto give_up = [&](const char* obstacle) {
    if (!only_counts_) throw Unsupported(obstacle);
    // The host may send these bytes back, so whatever it uploads from now on is unknown.
    host_bytes_ += kMostHostBytes;
    std::ranges::fill(host, std::byte{kPoison});
  };
  if (host_bytes_ > kMostHostBytes) return give_up("a copy of this much to the host");
  for (u64 done = 0; done < host.size();) {
    const u64 x = done % box.extent.width, rows = done / box.extent.width,
              count = std::min<u64>(box.extent.width - x, kPageBytes);
    const Page page = source.read(box.row(rows % box.extent.height, rows / box.extent.height) + x);
    if ((page.unknown & low_bits(count)) != 0) return give_up("host code that reads what unsampled blocks wrote");
    for (u64 at = 0; at < count; ++at)
      host[done++] = (page.written >> at & 1) != 0 ? page.bytes[at] : std::byte{kPoison};
  }
}

void SampledDevice::copy(const call::Copy& copy, std::span<std::byte> host) {
  BoxCopy boxes{nullptr, box_of(copy.from, copy.bytes), box_of(copy.to, copy.bytes)};
  host_bytes_ += host.size();
  if (copy.from.place == call::Place::host) {
    boxes.source = host_bytes_ > kMostHostBytes ? unknown_contents() : stored_contents({host.begin(), host.end()});
  } else {
    show(memory(copy.from.address), boxes.from, nullptr);
    boxes.source = memory(copy.from.address).snapshot(boxes.from);
  }
  if (copy.to.place == call::Place::host) return download(*boxes.source, boxes.from, host);
  write(memory(copy.to.address), boxes);
}

void SampledDevice::fill(const call::Fill& fill) {
  const StridedBytes box = box_of({call::Place::device, fill.address, fill.pitch, 0, {}}, {fill.width, fill.height, 1});
  write(memory(fill.address), {filled_contents(static_cast<std::byte>(fill.value)), box, box});
}

void SampledDevice::forget_skipped_blocks(const KernelEffects& effects, std::span<const std::byte> parameters,
                                          LaunchCover cover) {
  // Without order between blocks, a skipped block that changed what a sampled one stored would race with it.
  const bool stores_are_final = cover == LaunchCover::whole_blocks && !effects.orders_blocks;
  std::set<const PagedRegion*> named;
  for (const Address base : effects.store_bases(parameters)) named.insert(pager_.find(base));
  for (const std::unique_ptr<PagedRegion>& paged : pager_.regions) {
    const Region& region = paged->region;
    const bool is_writable = region.space == ptx::Space::global && !region.freed;
    if (is_writable && (named.contains(paged.get()) || (effects.writes_anywhere && !region.label.read_only)))
      paged->forget(stores_are_final ? std::optional(pager_.launch) : std::nullopt);
  }
  has_unknown_ = true;
}

void SampledDevice::launch(const call::Launch& launch, std::span<const std::byte> parameters) {
  const Program& plain = image_.program(launch.kernel);
  if (!kernels_.contains(launch.kernel)) kernels_.emplace(launch.kernel, Kernel{KernelEffects(plain)});
  Kernel& kernel = kernels_.at(launch.kernel);
  if (has_unknown_ && !kernel.following_unknown)
    kernel.following_unknown = probe_unknown_values(plain, pager_.lanes, program(launch.kernel).results);
  pager_.follow_unknown(has_unknown_);
  ++pager_.launch;

  const Program& chosen = kernel.following_unknown ? *kernel.following_unknown : program(launch.kernel);
  last_cover_ = sampler_.run(runner(launch.kernel, chosen), launch, parameters);
  if (last_cover_ != LaunchCover::all_blocks) forget_skipped_blocks(kernel.effects, parameters, last_cover_);
}

}  // namespace gridmark::sim
