#include <sycl/detail/defines_elementary.hpp>

SYCL_EXTERNAL int base(int x);

SYCL_EXTERNAL int left(int x) { return base(x) * 10; }
