#include <sycl/sycl.hpp>

void roots(sycl::queue &q, float *x) {
  q.single_task([=] { x[0] = sycl::sqrt(x[0]), x[1] /= x[2]; });
}
