// A prefix sum in three kernels, with group algorithms.
#include "algorithms/algorithms.hpp"

Result scan(sycl::queue& queue) {
  const std::size_t n = 1 << 20, width = 256, groups = n / width;
  auto input = random_shared<int>(queue, n, 10, 10), output = zeros<int>(queue, n);
  auto group_totals = zeros<int>(queue, groups), group_offsets = zeros<int>(queue, groups);
  int *x = input.data(), *y = output.data(), *totals = group_totals.data(), *offsets = group_offsets.data();
  Result result{best_seconds([&] {
    queue.parallel_for(sycl::nd_range<1>(n, width), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_global_id(0);
      y[i] = sycl::inclusive_scan_over_group(item.get_group(), x[i], sycl::plus<>());
      if (item.get_local_id(0) == width - 1) totals[item.get_group(0)] = y[i];
    });
    queue.parallel_for(sycl::nd_range<1>(width, width), [=](sycl::nd_item<1> item) {
      sycl::joint_exclusive_scan(item.get_group(), totals, totals + groups, offsets, sycl::plus<>());
    });
    queue.parallel_for(n, [=](sycl::id<1> i) { y[i] += offsets[i[0] / width]; }).wait();
  })};
  int sum = 0;
  for (std::size_t i = 0; i < n; ++i) result.correct &= y[i] == (sum += x[i]);
  return result;
}
