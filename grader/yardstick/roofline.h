#pragma once

#include "yardstick/benchmark.h"

namespace gridmark {

/// Operations a second against operations a byte, under the card's limits, as an SVG picture. In a lab without
/// arithmetic, moving an element counts as an operation.
std::string roofline_svg(const Benchmark& benchmark);

}  // namespace gridmark
