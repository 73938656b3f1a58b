#include "support/random.hpp"

#include <random>

std::vector<int> random_numbers(std::size_t n, int limit, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<int> numbers(n);
  for (int& number : numbers) number = static_cast<int>(engine() % limit);
  return numbers;
}
