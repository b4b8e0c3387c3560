// Finds the work that reaches the results, by following values backwards from the last operation to the first.
//
// An array is live at some point if what it holds then is used later on the way to a result. A store is useful if its
// array is live, and any other instruction if a useful one uses what it gives. A term that cancels in a sum is not
// used, and nor is a result that told its thread nothing new (result_watch.h).
#pragma once

#include <set>

#include "cuda/sim/checks/work_log.h"

namespace gridmark::sim {

struct UsefulWork {
  Counters counters;                 ///< of the useful instructions
  std::set<std::size_t> operations;  ///< the places in the log of the useful launches and transfers
};

/// `results` are the addresses of the arrays that are live at the end. An address of 0 stands for the host's memory.
UsefulWork useful_work(const WorkLog& log, std::set<Address> results);

}  // namespace gridmark::sim
