// A tiled matrix product in local memory, for several types and tile sizes.
#include "linalg/linalg.hpp"

template <class T, int Tile>
static Result tiled(sycl::queue& queue) {
  const std::size_t n = 256;
  auto a = random_shared<T>(queue, n * n, 10, 3), b = random_shared<T>(queue, n * n, 10, 4), c = zeros<T>(queue, n * n);
  const auto multiply = [&](sycl::handler& handler) {
    sycl::local_accessor<T, 2> left({Tile, Tile}, handler), right({Tile, Tile}, handler);
    handler.parallel_for(sycl::nd_range<2>({n, n}, {Tile, Tile}), [=, a = a.data(), b = b.data(), c = c.data()](sycl::nd_item<2> item) {
      const std::size_t row = item.get_global_id(0), column = item.get_global_id(1);
      const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
      T sum = 0;
      for (std::size_t start = 0; start < n; start += Tile) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < Tile; ++k) sum += left[y][k] * right[k][x];
        sycl::group_barrier(item.get_group());
      }
      c[row * n + column] = sum;
    });
  };
  Result result{best_seconds([&] { queue.submit(multiply).wait(); })};
  for (std::size_t i = 0; i < n * n; i += 97) {
    T want = 0;
    for (std::size_t k = 0; k < n; ++k) want += a[i / n * n + k] * b[k * n + i % n];
    result.correct &= c[i] == want;
  }
  return result;
}

Result gemm(sycl::queue& queue) {
  Result result = tiled<float, 8>(queue);
  result += tiled<float, 16>(queue);
  result += tiled<int, 16>(queue);
  if (queue.get_device().has(sycl::aspect::fp64)) result += tiled<double, 16>(queue);
  return result;
}
