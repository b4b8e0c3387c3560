#include "judge/timing/stopwatch.h"

namespace gridmark::gpu {

void Stopwatch::begin_lap() {
  if (ended_ == laps_.size())
    laps_.push_back({driver_.new_event(CU_EVENT_DEFAULT), driver_.new_event(CU_EVENT_DEFAULT)});
  harness_.close_gate();
  driver_.record_event(laps_[ended_].start.get(), nullptr);
}

void Stopwatch::end_lap() {
  driver_.record_event(laps_[ended_++].end.get(), nullptr);
  harness_.open_gate();
}

void Stopwatch::start() {
  ended_ = 0;
  harness_.flush_l2();
  begin_lap();
}

void Stopwatch::lap() {
  end_lap();
  begin_lap();
}

double Stopwatch::stop() {
  end_lap();
  driver_.synchronize();
  double total_ms = 0;
  for (std::size_t i = 0; i < ended_; ++i) {
    float lap_ms = 0;
    driver_.elapsed_time(&lap_ms, laps_[i].start.get(), laps_[i].end.get());
    total_ms += lap_ms;
  }
  return total_ms;
}

}  // namespace gridmark::gpu
