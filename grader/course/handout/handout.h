// The folder that students get:
//
//     README.md, gridmark (a launcher), labs.ipynb, <lab>.cu     what they work with
//     labs/README.md, labs/<lab>/README.md                       the texts
//     kit/                                                       gridmark itself, and its source
//     solutions/<lab>/                                           only if asked for
//
// The fixed files come from files/, beside this header.
#pragma once

#include "course/handout/earlier_handout.h"
#include "course/handout/kit.h"

namespace gridmark {

/// Makes `labs`, which must not be empty, and keeps the other labs of `earlier` as they are. Throws SetupError.
Package handout(const Installation& installation, const Course& course, const std::vector<AssignedLab>& labs,
                const EarlierHandout& earlier);

}  // namespace gridmark
