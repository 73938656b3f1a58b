#include "dot.hpp"

#include <iostream>

int main() {
  Dot result = dot({1, -2, 3, 4}, {5, 6, 7, 8});
  std::cout << "(1, -2, 3, 4) . (5, 6, 7, 8) = " << result.value << ", by " << result.path << '\n';
  return result.value == 46 ? 0 : 1;
}
