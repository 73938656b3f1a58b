// Runs a kernel, and then commits on the host the fault that its argument names.
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

#include <array>
#include <climits>
#include <cstdio>
#include <cstring>
#include <string>
#include <thread>

int main(int argc, char **argv) {
  const std::string fault = argc > 1 ? argv[1] : "";
  if (fault == "race") {
    static int count;
    std::thread other([] { ++count; });
    ++count;
    other.join();
    return count;
  }

  sycl::queue queue;
  int *shared = sycl::malloc_shared<int>(3, queue);
  shared[0] = 40, shared[1] = 2, shared[2] = 2 * sizeof(int);
  queue.single_task([=] {
    std::array<int, 4> copy{};
    std::memcpy(copy.data(), shared, shared[2]);
    shared[2] = copy[0] + copy[shared[1] - 1];
  }).wait();
  std::printf("%d\n", shared[2]);
  std::fflush(stdout);

  if (fault == "overflow")
    std::printf("%d\n", INT_MAX - 1 + shared[1]);
  if (fault == "overrun") {
    char small[4];
    std::memcpy(small, argv[0], shared[2]);
    std::puts(small);
  }
}
