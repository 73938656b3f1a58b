#pragma once

#include <sycl/sycl.hpp>

// Returns how many steps of the Collatz sequence take n to 1.
SYCL_EXTERNAL int collatz_steps(unsigned long n);
