// The C and C++ libraries open a few files by themselves, and older ones open more. That is not the student's doing.
#pragma once

#include <ucontext.h>

namespace gridmark::runtime {

/// For a system call that the sandbox trapped. If it looks for such a file, this answers that there is none.
bool answer_library_lookup(int syscall_number, mcontext_t& context);

}  // namespace gridmark::runtime
