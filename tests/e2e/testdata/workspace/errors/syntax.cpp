#include <sycl/detail/defines_elementary.hpp>

SYCL_EXTERNAL int broken() { return 1 }
