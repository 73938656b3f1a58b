// A sparse matrix-vector product with buffers and accessors.
#include "linalg/csr.hpp"
#include "linalg/linalg.hpp"

Result spmv(sycl::queue& queue) {
  const int n = 1 << 18;
  Csr matrix = Csr::random(n);
  const auto numbers = random_numbers(n, 10, 8);
  std::vector<float> input(numbers.begin(), numbers.end()), output(n);
  Result result;
  {
    sycl::buffer row_starts(matrix.row_starts), columns(matrix.columns);
    sycl::buffer values(matrix.values), in(input), out(output);
    const auto multiply = [&](sycl::handler& handler) {
      sycl::accessor start(row_starts, handler, sycl::read_only), column(columns, handler, sycl::read_only);
      sycl::accessor value(values, handler, sycl::read_only), x(in, handler, sycl::read_only);
      sycl::accessor y(out, handler, sycl::write_only, sycl::no_init);
      handler.parallel_for(sycl::range<1>(n), [=](sycl::id<1> row) {
        float sum = 0;
        for (int i = start[row]; i < start[row + 1]; ++i) sum += value[i] * x[column[i]];
        y[row] = sum;
      });
    };
    result.seconds = best_seconds([&] { queue.submit(multiply).wait(); });
  }
  result.correct = output == matrix.times(input);
  return result;
}
