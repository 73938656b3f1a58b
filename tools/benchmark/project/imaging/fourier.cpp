// Device mathematics; standard and own headers come before SYCL.
#include "imaging/reference.hpp"

#include "imaging/imaging.hpp"

Result fourier(sycl::queue& queue) {
  const int n = 1024;
  auto samples = random_shared<float>(queue, n, 16, 23), magnitudes = zeros<float>(queue, n);
  Result result{best_seconds([&] {
    queue.parallel_for(sycl::range<1>(n), [=, x = samples.data(), out = magnitudes.data()](sycl::id<1> k) {
      sycl::float2 sum{0, 0};
      for (int t = 0; t < n; ++t) {
        const float angle = -6.2831853f * (k[0] * t % n) / n;
        sum += x[t] * sycl::float2(sycl::cos(angle), sycl::sin(angle));
      }
      out[k] = sycl::length(sum);
    }).wait();
  })};
  result.correct = near(magnitudes[5], std::abs(fourier_coefficient(random_numbers(n, 16, 23), 5)));
  return result;
}
