#include <cmath>
#include <cstdio>
#include <vector>
#include <sycl/detail/defines_elementary.hpp>

SYCL_EXTERNAL float cosine(float x) { return std::cos(x); }
