// Compiles only with the headers of the test's own C++ toolchain.

#include <cstdlib>
#include <sycl/detail/defines_elementary.hpp>

SYCL_EXTERNAL int marks() { return MARK_OF_LIBC + MARK_OF_LIBSTDCXX; }
