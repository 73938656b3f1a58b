#include "common/on_device.hpp"
#include "linking/api.hpp"

// Three files have these functions, and so kernels with the same mangled names.
static int run() {
  return on_device([] { return 2; });
}

namespace {
int run_again() {
  return on_device([] { return 20; });
}
} // namespace

int from_b() { return run() + run_again(); }
