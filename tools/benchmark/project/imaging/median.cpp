// A sorting network, instantiated for several types and window sizes.
#include "imaging/imaging.hpp"
#include "imaging/reference.hpp"

template <class T, int Radius>
static Result median_of(sycl::queue& queue) {
  constexpr int n = 512, side = 2 * Radius + 1, count = side * side;
  auto input = random_shared<T>(queue, n * n, 128, 22), output = zeros<T>(queue, n * n);
  Result result{best_seconds([&] {
    queue.parallel_for(sycl::range<2>(n - 2 * Radius, n - 2 * Radius), [=, in = input.data(), out = output.data()](sycl::id<2> at) {
      T window[count];
      for (int i = 0; i < count; ++i) window[i] = in[(at[0] + i / side) * n + at[1] + i % side];
      for (int round = 0; round < count; ++round)
        for (int i = round % 2; i + 1 < count; i += 2) {
          const T low = sycl::min(window[i], window[i + 1]);
          window[i + 1] = sycl::max(window[i], window[i + 1]);
          window[i] = low;
        }
      out[(at[0] + Radius) * n + at[1] + Radius] = window[count / 2];
    }).wait();
  })};
  result.correct = output[50 * n + 60] == sorted_window(random_numbers(n * n, 128, 22), n, 50, 60, Radius)[count / 2];
  return result;
}

Result median(sycl::queue& queue) {
  Result result = median_of<int, 1>(queue);
  result += median_of<short, 2>(queue);
  result += median_of<float, 1>(queue);
  return result;
}
