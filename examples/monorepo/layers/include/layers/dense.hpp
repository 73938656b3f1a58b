#pragma once

#include <vector>

namespace layers {

// Returns relu(weights * input), computed on the default device. weights holds
// one row for each output, and input must not be empty.
std::vector<float> dense(const std::vector<float>& weights, const std::vector<float>& input);

}  // namespace layers
