// A five-point stencil over a two-dimensional range.
#include <numeric>

#include "physics/physics.hpp"

Result heat(sycl::queue& queue) {
  const std::size_t n = 512;
  auto grid = random_shared<float>(queue, n * n, 100, 13), next = zeros<float>(queue, n * n);
  const double energy = std::accumulate(grid.begin(), grid.end(), 0.0);
  Result result{best_seconds([&] {
    for (int step = 0; step < 20; ++step) {
      queue.parallel_for(sycl::range<2>(n, n), [=, u = grid.data(), v = next.data()](sycl::id<2> at) {
        const auto cell = [=](std::size_t y, std::size_t x) { return u[y % n * n + x % n]; };
        const std::size_t y = at[0] + n, x = at[1] + n;
        v[at[0] * n + at[1]] = 0.2f * (cell(y, x) + cell(y - 1, x) + cell(y + 1, x) + cell(y, x - 1) + cell(y, x + 1));
      });
      grid.swap(next);
    }
    queue.wait();
  })};
  // Heat is conserved, and by now it has spread evenly.
  result.correct = near(std::accumulate(grid.begin(), grid.end(), 0.0), energy);
  for (float value : grid) result.correct &= near(value, energy / (n * n), 0.2);
  return result;
}
