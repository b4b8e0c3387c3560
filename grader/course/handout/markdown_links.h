#pragma once

#include <functional>
#include <string>

namespace gridmark {

/// Keeps the words of each link to a relative path, and the link only if `keep` likes that path. Code is left alone.
std::string with_links_kept(const std::string& markdown, const std::function<bool(const std::string& path)>& keep);

}  // namespace gridmark
