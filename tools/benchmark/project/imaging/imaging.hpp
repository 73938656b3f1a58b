#pragma once

#include "support/shared.hpp"

Result blur(sycl::queue& queue);
Result fourier(sycl::queue& queue);
Result fractal(sycl::queue& queue);
Result median(sycl::queue& queue);
Result transpose(sycl::queue& queue);
