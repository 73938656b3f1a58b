#include <sycl/sycl.hpp>

#include "activation/relu.hpp"
#include "layers/dense.hpp"

namespace layers {

std::vector<float> dense(const std::vector<float>& weights, const std::vector<float>& input) {
  const size_t columns = input.size();
  std::vector<float> output(weights.size() / columns);
  {
    sycl::queue queue;
    sycl::buffer weight_buffer(weights), input_buffer(input), output_buffer(output);
    queue.submit([&](sycl::handler& handler) {
      sycl::accessor w(weight_buffer, handler, sycl::read_only);
      sycl::accessor x(input_buffer, handler, sycl::read_only);
      sycl::accessor y(output_buffer, handler, sycl::write_only);
      handler.parallel_for(output_buffer.get_range(), [=](sycl::id<1> row) {
        float sum = 0;
        for (size_t column = 0; column < columns; ++column) {
          sum += w[row * columns + column] * x[column];
        }
        y[row] = activation::relu(sum);
      });
    });
  }
  return output;
}

}  // namespace layers
