#include <sycl/sycl.hpp>

#include "common/on_device.hpp"

#include <cstdio>

SYCL_EXTERNAL int callee();
int alone();

int main() {
  std::printf("%d %d %d\n", alone(), on_device([] { return callee(); }), square_on_device<3>());
}
