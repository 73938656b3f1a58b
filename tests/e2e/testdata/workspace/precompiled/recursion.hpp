#pragma once

#include <sycl/sycl.hpp>

// Only a walk through the standard library finds this recursion.
inline int depth(int n) {
  return n > 1 ? std::invoke([](int m) { return depth(m - 1) + depth(m - 2); }, n) : n;
}
