#include "table.hpp"

#include <iostream>

int main() {
  int steps = collatz_table(100)[27];
  std::cout << "27 reaches 1 in " << steps << " steps\n";
  return steps == 111 ? 0 : 1;
}
