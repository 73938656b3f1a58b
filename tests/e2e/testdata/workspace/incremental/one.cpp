#include <sycl/detail/defines_elementary.hpp>

#include "incremental/everywhere.hpp"
#ifdef __SYCL_DEVICE_ONLY__
#include "incremental/device.hpp"
#endif
#ifdef __NVPTX__
#include "incremental/nvidia.hpp"
#endif

// Device code without the large SYCL headers compiles in a moment.
SYCL_EXTERNAL int one() { return 1; }
