#include <cstdio>
#include <sycl/sycl.hpp>

// SYCL forbids both the recursion and the pointer. The optimizer leaves neither.
int sum(int n) { return n ? n + std::invoke(sum, n - 1) : 0; }

int main() {
  sycl::queue queue;
  int *n = sycl::malloc_shared<int>(1, queue);
  *n = 10;
  queue.single_task([=] { *n = sum(*n); }).wait();
  std::printf("%d\n", *n);
  sycl::free(n, queue);
}
