// A trial is one case of one submission on one device. This stage holds what the two back ends' trials share.
#pragma once

#include "cuda/compile/toolkit.h"
#include "lab/problem.h"

namespace gridmark {

/// A lab and its rubric, ready to run.
struct Assignment {
  Lab lab;
  Rubric rubric;
  OracleLibrary oracle;
  Toolkit toolkit;
};

}  // namespace gridmark
