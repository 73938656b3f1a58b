#include "common/on_device.hpp"

SYCL_EXTERNAL int base(int x) { return x + 1; }

struct BaseKernel {
  int operator()() const { return base(0); }
};

int run_base() { return on_device(BaseKernel{}); }
