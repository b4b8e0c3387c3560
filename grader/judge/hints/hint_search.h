// A hint is an edit that has been proved to work. The search makes many small edits of a failing source, likeliest
// first. It builds them in batches, as variants within one program, and screens each on a few small cases. One that
// gets through is built alone and judged on all the visible cases. Neither the lab's solutions nor its hidden cases
// play any part.
#pragma once

#include "judge/submission/judge.h"

namespace gridmark {

/// Whether the source built, and has an error in a visible case in the simulator.
bool can_seek_hint(const Rubric& rubric, const Evidence& evidence);

/// Gives the evidence a hint, if one is found within the rubric's limit. A failure of the search only leaves it
/// without.
void seek_hint(const Judge& judge, const Source& source, int threads, Evidence& evidence);

}  // namespace gridmark
