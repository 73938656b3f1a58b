#include "common/on_device.hpp"
#include "linking/api.hpp"

// Three files have these functions, and so kernels with the same mangled names.
static int run() {
  return on_device([] { return 1; });
}

namespace {
int run_again() {
  return on_device([] { return 10; });
}
} // namespace

int from_a() { return run() + run_again(); }
int square_in_first() { return square_on_device<7>(); }
