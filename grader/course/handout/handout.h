// The folder that students get:
//
//     README.md, gridmark (a launcher), labs.ipynb, <lab>.cu     what they work with
//     labs/README.md, labs/<lab>/README.md                       the texts
//     kit/                                                       gridmark itself, and its source
//     solutions/<lab>/                                           only if asked for
//
// The fixed files come from files/, beside this header.
#pragma once

#include "course/handout/kit.h"

namespace gridmark {

/// `labs` must not be empty. Throws SetupError.
Package handout(const Installation& installation, std::vector<AssignedLab> labs, bool with_solutions);

}  // namespace gridmark
