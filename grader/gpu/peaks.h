#pragma once

#include "gpu/rig.h"

namespace gridmark::gpu {

Peaks measure_peaks(Rig& rig);

}  // namespace gridmark::gpu
