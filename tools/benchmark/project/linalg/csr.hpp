#pragma once

#include <vector>

// A square sparse matrix in compressed rows.
struct Csr {
  std::vector<int> row_starts, columns;
  std::vector<float> values;

  static Csr random(int rows);
  std::vector<float> times(const std::vector<float>& x) const;
};
