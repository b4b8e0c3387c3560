#pragma once

#include <map>
#include <string>

namespace gridmark {

/// The files that a Jupyter notebook's cells write, by name, as they stand once it has run from top to bottom. A
/// `%%cuda` cell, which has no name, is "cell-N.cu". Throws Unreadable.
std::map<std::string, std::string> notebook_files(const std::string& notebook);

}  // namespace gridmark
