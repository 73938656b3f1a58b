#include <sycl/detail/defines_elementary.hpp>

SYCL_EXTERNAL int base(int x);

SYCL_EXTERNAL int right(int x) { return base(x) * 100; }
