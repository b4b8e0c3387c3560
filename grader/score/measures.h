#pragma once

#include "evidence/evidence.h"
#include "lab/rubric.h"

namespace gridmark {

/// A technique measure of one simulated case.
double measure_of(Measure measure, const Counters& counters, const Lab& lab, const Case& c);
/// A speed measure of one timed case.
double measure_of(Measure measure, const Timing& timing);

/// The share of the requirement's points that the value earns, from 0 to 1.
double credit_for(const Requirement& requirement, double value);

/// What follows the number in a sentence: "global loads per point".
std::string_view phrase_of(Measure measure);

}  // namespace gridmark
