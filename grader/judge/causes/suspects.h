// A run shows what went wrong, and the source's text often shows why. A Program parses the text, an Evaluator turns its
// indexes into polynomials, and the rules in rules.h look for parts that disagree with each other or with the lab's
// shapes. Each such part is a Suspect. judge/diagnose/attribution.h decides which of them explains which error.
#pragma once

#include "cuda/compile/source.h"
#include "evidence/suspect.h"
#include "lab/lab.h"

namespace gridmark {

/// The likeliest come first.
std::vector<Suspect> find_suspects(const Source& source, const Lab& lab);
/// For a whole program.
std::vector<Suspect> find_suspects(const Source& source);

/// The names of the functions of a source that gridmark or the lab's drivers call.
std::vector<std::string> entry_names(const Lab& lab);

}  // namespace gridmark
