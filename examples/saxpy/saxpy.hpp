#pragma once

#include <sycl/sycl.hpp>

#include <vector>

// Sets y to a * x + y on the queue's device.
void saxpy(sycl::queue &queue, float a, const std::vector<float> &x, std::vector<float> &y);
