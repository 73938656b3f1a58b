#define NDEBUG
#include <sycl/sycl.hpp>

#include "precompiled/api.hpp"

// The assert that <sycl/sycl.hpp> brings depends on the macro above.
bool app::asserts() {
  bool evaluated = false;
  assert((evaluated = true));
  return evaluated;
}
