#include "common/on_device.hpp"
#include "linking/api.hpp"

// Three files have these functions, and so kernels with the same mangled names.
static int run() {
  return on_device([] { return 3; });
}

namespace {
int run_again() {
  return on_device([] { return 30; });
}
} // namespace

int from_second() { return run() + run_again(); }
int square_in_second() { return square_on_device<7>(); }
