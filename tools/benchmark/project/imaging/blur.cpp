// A two-dimensional stencil on buffers and accessors.
#include <numeric>

#include "imaging/imaging.hpp"
#include "imaging/reference.hpp"

Result blur(sycl::queue& queue) {
  const int n = 1024, radius = 2;
  const auto image = random_numbers(n * n, 256, 21);
  sycl::buffer<int, 2> input(image.data(), sycl::range<2>(n, n)), output{sycl::range<2>(n, n)};
  Result result{best_seconds([&] {
    queue.submit([&](sycl::handler& handler) {
      sycl::accessor in(input, handler, sycl::read_only);
      sycl::accessor out(output, handler, sycl::write_only, sycl::no_init);
      handler.parallel_for(sycl::range<2>(n - 2 * radius, n - 2 * radius), [=](sycl::id<2> at) {
        int sum = 0;
        for (int y = 0; y <= 2 * radius; ++y)
          for (int x = 0; x <= 2 * radius; ++x) sum += in[at[0] + y][at[1] + x];
        out[at[0] + radius][at[1] + radius] = sum;
      });
    }).wait();
  })};
  const auto window = sorted_window(image, n, 100, 200, radius);
  result.correct = sycl::host_accessor(output)[100][200] == std::accumulate(window.begin(), window.end(), 0.0);
  return result;
}
