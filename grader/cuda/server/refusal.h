#pragma once

#include <stdexcept>
#include <string>

#include "cuda/protocol/cuda_error.h"
#include "evidence/finding_log.h"

namespace gridmark {

/// A call that the CUDA runtime would refuse. The program gets the error code and goes on.
class Refusal : public std::runtime_error {
 public:
  Refusal(CudaError error, const std::string& why, std::string help = {}, Weight weight = Weight::error_if_wrong)
      : std::runtime_error(why), error(error), help(std::move(help)), weight(weight) {}

  CudaError error;
  std::string help;
  Weight weight;
};

}  // namespace gridmark
