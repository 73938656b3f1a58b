#include <sycl/detail/defines_elementary.hpp>

SYCL_EXTERNAL int chosen() { return ONLY_HERE; }
