#include "saxpy.hpp"

void saxpy(sycl::queue &queue, float a, const std::vector<float> &x, std::vector<float> &y) {
  sycl::buffer x_buffer(x);
  sycl::buffer y_buffer(y);
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor xs(x_buffer, handler, sycl::read_only);
    sycl::accessor ys(y_buffer, handler, sycl::read_write);
    handler.parallel_for(sycl::range(y.size()), [=](sycl::id<1> i) { ys[i] += a * xs[i]; });
  });
}
