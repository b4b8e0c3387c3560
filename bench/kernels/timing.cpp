#include "timing.h"

#include <algorithm>
#include <numeric>

#include "allocation_cache.h"

namespace {

constexpr size_t min_samples = 3;
constexpr size_t max_samples = 21;
constexpr double budget_ms = 100;          // For each run, once it has min_samples.
constexpr size_t flush_bytes = 256 << 20;  // Several times the largest L2.

class Event {
 public:
  Event() { require(cudaEventCreate(&event_)); }
  ~Event() { cudaEventDestroy(event_); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  void record() const { require(cudaEventRecord(event_)); }

  float ms_since(const Event& start) const {
    float ms = 0;
    require(cudaEventSynchronize(event_));
    require(cudaEventElapsedTime(&ms, start.event_, event_));
    return ms;
  }

 private:
  cudaEvent_t event_ = nullptr;
};

double sample_ms(const Run& run, const Workspace& workspace, void* flush_buffer) {
  const Event start;
  const Event stop;
  workspace.fill();
  require(cudaMemset(flush_buffer, 0, flush_bytes));
  start.record();
  run(workspace.pointers());
  stop.record();
  return stop.ms_since(start);
}

bool wants_more(const std::vector<double>& samples) {
  return samples.size() < min_samples || std::accumulate(samples.begin(), samples.end(), 0.0) < budget_ms;
}

}  // namespace

std::vector<double> median_times_ms(const std::vector<Run>& runs, const Workspace& workspace) {
  AllocationCache cache;
  const DeviceMemory flush_buffer = allocate(flush_bytes);
  for (const Run& run : runs) sample_ms(run, workspace, flush_buffer.get());  // Warm-up.

  std::vector<std::vector<double>> samples(runs.size());
  for (size_t round = 0; round < max_samples; ++round) {
    for (size_t i = 0; i < runs.size(); ++i) {
      if (wants_more(samples[i])) samples[i].push_back(sample_ms(runs[i], workspace, flush_buffer.get()));
    }
  }

  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}
