#include <iostream>

#include "layers/dense.hpp"
#include "text/join.hpp"

// A two-layer network that computes exclusive or.
int main() {
  for (const std::vector<float>& input : {std::vector<float>{0, 0}, {0, 1}, {1, 0}, {1, 1}}) {
    const std::vector<float> hidden = layers::dense({1, -1, -1, 1}, input);
    std::cout << text::join(input) << " -> " << text::join(layers::dense({1, 1}, hidden)) << '\n';
  }
}
