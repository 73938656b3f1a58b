#include "layers/dense.hpp"

#include <iostream>

#include "text/join.hpp"

int main() {
  const std::vector<float> got = layers::dense({1, 2, -3, 1}, {4, 5});
  if (got != std::vector<float>{14, 0}) {
    std::cerr << "got " << text::join(got) << ", want 14 0\n";
    return 1;
  }
}
