// Gravity between all pairs, with vector types and built-in functions.
#include "physics/physics.hpp"

static sycl::float3 acceleration(const sycl::float4* bodies, std::size_t n, std::size_t i) {
  sycl::float3 sum(0.0f);
  for (std::size_t j = 0; j < n; ++j) {
    const sycl::float4 offset = bodies[j] - bodies[i];
    const sycl::float3 d(offset.x(), offset.y(), offset.z());
    const float inverse = sycl::rsqrt(sycl::dot(d, d) + 1.0f);
    sum += d * (bodies[j].w() * inverse * inverse * inverse);
  }
  return sum;
}

Result nbody(sycl::queue& queue) {
  const std::size_t n = 4096;
  const auto numbers = random_numbers(4 * n, 100, 14);
  auto bodies = zeros<sycl::float4>(queue, n);
  auto output = zeros<sycl::float3>(queue, n);
  for (std::size_t i = 0; i < 4 * n; ++i) bodies[i / 4][i % 4] = numbers[i];
  Result result{best_seconds([&] {
    queue.parallel_for(n, [=, in = bodies.data(), out = output.data()](sycl::id<1> i) { out[i] = acceleration(in, n, i); }).wait();
  })};
  for (std::size_t i = 0; i < n; i += 61) result.correct &= near(output[i].x(), acceleration(bodies.data(), n, i).x());
  return result;
}
