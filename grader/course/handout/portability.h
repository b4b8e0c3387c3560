#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gridmark {

/// Why the program with these bytes does not load on Colab or on Gradescope's default image, if it does not.
std::optional<std::string> hosted_obstacle(std::string_view program);

}  // namespace gridmark
