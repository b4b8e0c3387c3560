#include "cuda/server/simulated_card.h"

#include <algorithm>
#include <charconv>

#include "cuda/protocol/occupancy.h"
#include "support/text.h"

namespace gridmark {
namespace {

/// Raises `value` to the number that stands before `label`, if the line has one.
void read_number_before(std::string_view line, std::string_view label, std::uint32_t& value) {
  const std::size_t end = line.find(label);
  if (end == std::string_view::npos || end == 0) return;
  std::uint32_t number = 0;
  std::from_chars(line.data() + (line.rfind(' ', end - 1) + 1), line.data() + end, number);
  value = std::max(value, number);
}

}  // namespace

std::optional<DeviceInfo> simulated_card(int architecture) {
  struct Model {
    int architecture, threads, blocks, shared_kb, opt_in_kb;
  };
  constexpr auto kModels = std::to_array<Model>({{75, 1024, 16, 64, 64},
                                                 {80, 2048, 32, 164, 163},
                                                 {86, 1536, 16, 100, 99},
                                                 {89, 1536, 24, 100, 99},
                                                 {90, 2048, 32, 228, 227}});
  const auto* model = std::ranges::find(kModels, architecture, &Model::architecture);
  if (model == kModels.end()) return std::nullopt;
  return DeviceInfo{
      {"gridmark simulator"}, std::uint64_t{16} << 30, architecture / 10,      architecture % 10,      4,
      model->threads,         model->blocks,           model->shared_kb << 10, model->opt_in_kb << 10, 4 << 20};
}

ResourceTable read_resource_report(std::string_view report) {
  ResourceTable table;
  KernelResources* kernel = nullptr;
  for (const std::string& line : split(report, '\n')) {
    const std::vector<std::string> quoted = split(line, '\'');
    if (contains(line, "Compiling entry function") && quoted.size() > 1) kernel = &table[quoted[1]];
    if (kernel == nullptr) continue;
    read_number_before(line, " registers", kernel->registers);
    read_number_before(line, " bytes smem", kernel->shared_bytes);
    read_number_before(line, " bytes stack frame", kernel->local_bytes);
    read_number_before(line, " bytes cumulative stack size", kernel->local_bytes);
    if (contains(line, " registers")) kernel = nullptr;
  }
  return table;
}

KernelInfo kernel_info(const KernelResources& resources, std::uint64_t launch_bound) {
  std::uint64_t threads = std::min(kMaxBlockThreads, 32 * resident_warps(resources.registers));
  if (launch_bound != 0) threads = std::min(threads, launch_bound);
  return {resources.registers, resources.shared_bytes, resources.local_bytes, static_cast<std::uint32_t>(threads), 0};
}

}  // namespace gridmark
