#include <sycl/sycl.hpp>

#include "relu.hpp"

namespace activation {

float relu(float x) { return x < 0 ? 0 : x; }

}  // namespace activation
