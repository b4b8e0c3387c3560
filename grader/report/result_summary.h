// What a result's page says in words of its verdict, and of the limits of that verdict.
#pragma once

#include <string>
#include <vector>

#include "score/result.h"

namespace gridmark {

/// "22 of 34 cases fail, with 1 error."
std::string verdict_summary(const Result& result);

/// A sentence for each thing that the verdict and the score do not cover.
std::vector<std::string> unchecked_sentences(const Result& result);

}  // namespace gridmark
