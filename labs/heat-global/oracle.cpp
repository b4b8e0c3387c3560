#include "heat.h"

const gridmark::oracle::Oracle gridmark_oracle{1, heat::solve, heat::error_unit, heat::start};
