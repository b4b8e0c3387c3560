#pragma once

#include "gpu/harness.h"

namespace gridmark::gpu {

/// Times work on the default stream by the card's own clock, from a cold L2 cache.
class Stopwatch {
 public:
  Stopwatch(const Driver& driver, const Harness& harness)
      : driver_(driver),
        harness_(harness),
        start_(driver.new_event(CU_EVENT_DEFAULT)),
        end_(driver.new_event(CU_EVENT_DEFAULT)) {}

  template <class Submit>
  double milliseconds_of(Submit&& submit) const {
    harness_.flush_l2();
    harness_.give_head_start();
    driver_.record_event(start_.get(), nullptr);
    submit();
    driver_.record_event(end_.get(), nullptr);
    driver_.synchronize();
    float milliseconds = 0;
    driver_.elapsed_time(&milliseconds, start_.get(), end_.get());
    return milliseconds;
  }

 private:
  const Driver& driver_;
  const Harness& harness_;
  Owned<CUevent> start_, end_;
};

}  // namespace gridmark::gpu
