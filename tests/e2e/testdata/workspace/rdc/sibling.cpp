#include <sycl/detail/defines_elementary.hpp>

namespace near {
SYCL_EXTERNAL int sibling(int x) { return x * 1000; }
}
