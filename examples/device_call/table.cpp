#include "table.hpp"

#include "collatz.hpp"

std::vector<int> collatz_table(std::size_t size) {
  sycl::queue queue;
  int *steps = sycl::malloc_host<int>(size, queue);
  queue.parallel_for(sycl::range(size), [=](sycl::id<1> i) { steps[i] = collatz_steps(i); }).wait();
  std::vector<int> table(steps, steps + size);
  sycl::free(steps, queue);
  return table;
}
