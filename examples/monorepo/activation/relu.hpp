#pragma once

#include <sycl/sycl.hpp>

namespace activation {

// Returns x, or 0 if x is negative. Kernels in any library may call it.
SYCL_EXTERNAL float relu(float x);

}  // namespace activation
