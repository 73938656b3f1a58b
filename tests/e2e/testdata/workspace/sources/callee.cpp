#include <sycl/detail/defines_elementary.hpp>

SYCL_EXTERNAL int callee() { return 20; }
