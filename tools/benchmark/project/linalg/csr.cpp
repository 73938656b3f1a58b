// Plain C++ that lives in a SYCL library.
#include "linalg/csr.hpp"

#include <numeric>

#include "support/random.hpp"

Csr Csr::random(int rows) {
  Csr matrix;
  const auto lengths = random_numbers(rows, 16, 5);
  matrix.row_starts.resize(rows + 1);
  std::partial_sum(lengths.begin(), lengths.end(), matrix.row_starts.begin() + 1);
  matrix.columns = random_numbers(matrix.row_starts.back(), rows, 6);
  const auto values = random_numbers(matrix.columns.size(), 10, 7);
  matrix.values.assign(values.begin(), values.end());
  return matrix;
}

std::vector<float> Csr::times(const std::vector<float>& x) const {
  std::vector<float> y(x.size());
  for (std::size_t row = 0; row < y.size(); ++row) {
    for (int i = row_starts[row]; i < row_starts[row + 1]; ++i) y[row] += values[i] * x[columns[i]];
  }
  return y;
}
