#pragma once

#include <sycl/sycl.hpp>

// Returns __SYCL_CUDA_ARCH__ as the library was compiled, or 0, plus offset.
SYCL_EXTERNAL int library_architecture(int offset);

// Runs the library's static function `same_name`.
int library_same_name(sycl::queue &queue, int *out);
