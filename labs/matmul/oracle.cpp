#include "matmul.h"

const gridmark::oracle::Oracle gridmark_oracle{.version = 2,
                                               .solve = product::solve,
                                               .error_unit = product::error_unit,
                                               .sample = product::sample,
                                               .sample_work = product::sample_work};
