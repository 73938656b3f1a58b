#include "fill.hpp"
#include <cstdio>
int main() {
  sycl::queue q;
  int *p = sycl::malloc_shared<int>(1, q), value = answer();
  q.memcpy(p, &value, sizeof value).wait();
  std::printf("%d\n", *p);
}
