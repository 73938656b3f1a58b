#pragma once

#include <sycl/sycl.hpp>

#include <vector>

#include "support/measure.hpp"
#include "support/random.hpp"

// A vector that the host and the device can both use.
template <class T>
using Shared = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

template <class T>
Shared<T> zeros(sycl::queue& queue, std::size_t n) {
  return Shared<T>(n, T{}, typename Shared<T>::allocator_type(queue));
}

template <class T>
Shared<T> random_shared(sycl::queue& queue, std::size_t n, int limit, unsigned seed) {
  const auto numbers = random_numbers(n, limit, seed);
  return Shared<T>(numbers.begin(), numbers.end(), typename Shared<T>::allocator_type(queue));
}
