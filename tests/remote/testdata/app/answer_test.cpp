#include <sycl/sycl.hpp>

#include <cstdio>

// The stock compiler gives a file-local device global a random name on every build.
static sycl::ext::oneapi::experimental::device_global<int> factor;

int main() {
  sycl::queue queue{sycl::cpu_selector_v};
  const int seven = 7;
  queue.copy(&seven, factor).wait();

  int* answer = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *answer = 6 * factor.get(); }).wait();
  const int result = *answer;
  sycl::free(answer, queue);

  std::printf("answer: %d\n", result);
  return result == 42 ? 0 : 1;
}
