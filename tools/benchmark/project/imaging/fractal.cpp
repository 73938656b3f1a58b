// One small kernel with a loop of varying length.
#include "imaging/imaging.hpp"

Result fractal(sycl::queue& queue) {
  const int n = 512, limit = 100;
  auto steps = zeros<int>(queue, n * n);
  Result result{best_seconds([&] {
    queue.parallel_for(sycl::range<2>(n, n), [=, out = steps.data()](sycl::item<2> at) {
      const float real = 4.0f * at[1] / n - 2, imaginary = 4.0f * at[0] / n - 2;
      float x = 0, y = 0;
      int step = 0;
      for (; step < limit && x * x + y * y <= 4; ++step) {
        const float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
      }
      out[at.get_linear_id()] = step;
    }).wait();
  })};
  result.correct = steps[0] == 1 && steps[n / 2 * n + n / 2] == limit;
  return result;
}
