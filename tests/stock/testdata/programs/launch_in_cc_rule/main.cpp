#include "fill.hpp"
#include <cstdio>
// Never called, but its copy of fill<int> would replace the library's.
void reset(sycl::queue &q, int *p) { fill(q, p, 0); }
int main() { std::printf("%d\n", answer()); }
