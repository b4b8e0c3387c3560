#pragma once

#include "cuda/compile/toolkit.h"
#include "lab/problem.h"
#include "lab/rubric.h"

namespace gridmark {

/// A lab and its rubric, with what it takes to run their cases.
struct Assignment {
  Lab lab;
  Rubric rubric;
  OracleLibrary oracle;
  Toolkit toolkit;
};

}  // namespace gridmark
