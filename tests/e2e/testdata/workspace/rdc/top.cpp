#include "common/on_device.hpp"

SYCL_EXTERNAL int left(int x);
SYCL_EXTERNAL int right(int x);
namespace near {
SYCL_EXTERNAL int sibling(int x);
}

struct TopKernel {
  int operator()() const { return left(1) + right(2) + near::sibling(4); }
};

int run_top() { return on_device(TopKernel{}); }
