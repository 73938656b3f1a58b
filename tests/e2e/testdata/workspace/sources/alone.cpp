#include <sycl/sycl.hpp>

#include "common/on_device.hpp"

int alone() {
  return on_device([] { return 1; }) + square_on_device<3>();
}
