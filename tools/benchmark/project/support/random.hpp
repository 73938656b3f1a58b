#pragma once

#include <cstddef>
#include <vector>

// Returns n whole numbers in [0, limit), the same ones for the same seed.
std::vector<int> random_numbers(std::size_t n, int limit, unsigned seed);
