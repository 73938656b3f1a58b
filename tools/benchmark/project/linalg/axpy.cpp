// One small kernel.
#include "linalg/linalg.hpp"

Result axpy(sycl::queue& queue) {
  const std::size_t n = 1 << 22;
  auto x = random_shared<float>(queue, n, 100, 1), y = random_shared<float>(queue, n, 100, 2), z = zeros<float>(queue, n);
  Result result{best_seconds([&] {
    queue.parallel_for(n, [x = x.data(), y = y.data(), z = z.data()](sycl::id<1> i) { z[i] = 2 * x[i] + y[i]; }).wait();
  })};
  for (std::size_t i = 0; i < n; ++i) result.correct &= z[i] == 2 * x[i] + y[i];
  return result;
}
