// Kernels whose outermost function is the library's, or that call back through it.
#include <complex>

#include <sycl/sycl.hpp>

struct Scale {
  float *data;
  [[sycl::reqd_sub_group_size(32)]] void operator()(sycl::item<1> i) const {
    data[i] = std::invoke([](double x) { return sycl::sqrt(x) + std::cos(x); }, data[i]);
  }
};

void launch(sycl::queue &queue, float *data, float *sum) {
  queue.parallel_for(sycl::range<1>(1000), Scale{data});
  queue.parallel_for(sycl::nd_range<1>(64, 32), sycl::reduction(sum, sycl::plus<>()),
                     [=](sycl::nd_item<1> i, auto &total) { total += data[i.get_global_id()]; });
}
