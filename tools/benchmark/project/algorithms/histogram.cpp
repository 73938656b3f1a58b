// One small kernel with atomics.
#include <algorithm>

#include "algorithms/algorithms.hpp"

Result histogram(sycl::queue& queue) {
  using Counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  const int n = 1 << 18, bins = 4096;
  auto input = random_shared<int>(queue, n, bins, 11), counts = zeros<int>(queue, bins);
  Result result{best_seconds([&] {
    queue.memset(counts.data(), 0, bins * sizeof(int));
    queue.parallel_for(sycl::range<1>(n), [x = input.data(), count = counts.data()](sycl::id<1> i) { ++Counter(count[x[i]]); }).wait();
  })};
  for (int value : input) --counts[value];
  result.correct = std::all_of(counts.begin(), counts.end(), [](int left) { return left == 0; });
  return result;
}
