#pragma once

#include <linux/filter.h>

#include <string>
#include <vector>

namespace gridmark {

/// The seccomp programs behind SyscallPolicy.
std::vector<sock_filter> tool_filter();
std::vector<sock_filter> student_filter(int program_fd);

std::string syscall_name(int number);

}  // namespace gridmark
