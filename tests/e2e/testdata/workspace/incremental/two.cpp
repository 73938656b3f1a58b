#include <sycl/detail/defines_elementary.hpp>

SYCL_EXTERNAL int two() { return 2; }
