#include <sycl/sycl.hpp>

// The plugin's entry point: squares each value on the default device.
extern "C" void transform(int *values, std::size_t count) {
  sycl::queue queue;
  sycl::buffer buffer(values, sycl::range(count));
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor data(buffer, handler);
    handler.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { data[i] *= data[i]; });
  });
}
