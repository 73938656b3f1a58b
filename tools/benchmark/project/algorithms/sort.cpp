// A bitonic sort, for two types and both orders.
#include <algorithm>
#include <functional>

#include "algorithms/algorithms.hpp"

template <class T, class Less>
static Result bitonic(sycl::queue& queue, Less less) {
  const std::size_t n = 1 << 15;
  auto input = random_shared<T>(queue, n, 1 << 20, 12), output = zeros<T>(queue, n);
  Result result{best_seconds([&] {
    queue.memcpy(output.data(), input.data(), n * sizeof(T));
    for (std::size_t run = 2; run <= n; run *= 2) {
      for (std::size_t step = run / 2; step > 0; step /= 2) {
        queue.parallel_for(n, [=, x = output.data()](sycl::id<1> id) {
          const std::size_t i = id[0], other = i ^ step;
          if (other > i && less(x[other], x[i]) == ((i & run) == 0)) std::swap(x[i], x[other]);
        });
      }
    }
    queue.wait();
  })};
  std::sort(input.begin(), input.end(), less);
  result.correct = input == output;
  return result;
}

Result sort(sycl::queue& queue) {
  Result result = bitonic<int>(queue, std::less<>());
  result += bitonic<float>(queue, std::greater<>());
  return result;
}
