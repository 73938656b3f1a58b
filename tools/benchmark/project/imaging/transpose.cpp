// Local memory and a barrier.
#include "imaging/imaging.hpp"

Result transpose(sycl::queue& queue) {
  const std::size_t n = 1024, side = 16;
  auto input = random_shared<int>(queue, n * n, 1000, 24), output = zeros<int>(queue, n * n);
  Result result{best_seconds([&] {
    queue.submit([&](sycl::handler& handler) {
      sycl::local_accessor<int, 2> tile({side, side + 1}, handler);
      handler.parallel_for(sycl::nd_range<2>({n, n}, {side, side}), [=, in = input.data(), out = output.data()](sycl::nd_item<2> item) {
        const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
        tile[y][x] = in[item.get_global_linear_id()];
        sycl::group_barrier(item.get_group());
        out[(item.get_group(1) * side + y) * n + item.get_group(0) * side + x] = tile[x][y];
      });
    }).wait();
  })};
  for (std::size_t i = 0; i < n * n; i += 97) result.correct &= output[i] == input[i % n * n + i / n];
  return result;
}
