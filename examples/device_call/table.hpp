#pragma once

#include <cstddef>
#include <vector>

// Returns the Collatz steps of each number below size, computed on the default device.
std::vector<int> collatz_table(std::size_t size);
