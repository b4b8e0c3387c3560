#include "heat.h"

const gridmark::oracle::Oracle gridmark_oracle{2,           heat::solve,  heat::error_unit,
                                               heat::start, heat::sample, heat::sample_work};
