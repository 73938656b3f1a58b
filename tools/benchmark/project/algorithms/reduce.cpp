// sycl::reduction, which instantiates several kernels and much library code for each use.
#include <numeric>

#include "algorithms/algorithms.hpp"

template <class T, class Operation>
static Result reduce_with(sycl::queue& queue, Operation operation) {
  const std::size_t n = 1 << 20;
  auto input = random_shared<T>(queue, n, 10, 9), output = zeros<T>(queue, 1);
  Result result{best_seconds([&] {
    const auto total = sycl::reduction(output.data(), operation, sycl::property::reduction::initialize_to_identity{});
    queue.parallel_for(sycl::range<1>(n), total, [x = input.data()](sycl::id<1> i, auto& partial) { partial.combine(x[i]); }).wait();
  })};
  result.correct = output[0] == std::accumulate(input.begin(), input.end(), sycl::known_identity_v<Operation, T>, operation);
  return result;
}

Result reduce(sycl::queue& queue) {
  Result result = reduce_with<int>(queue, sycl::plus<int>());
  result += reduce_with<float>(queue, sycl::maximum<float>());
  result += reduce_with<unsigned>(queue, sycl::bit_xor<unsigned>());
  return result;
}
