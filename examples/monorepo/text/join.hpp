#pragma once

#include <string>
#include <vector>

namespace text {

// Returns the values with spaces between them.
std::string join(const std::vector<float>& values);

}  // namespace text
