// No kernel.
#include <algorithm>

#include "imaging/reference.hpp"

std::vector<double> sorted_window(const std::vector<int>& image, int width, int y, int x, int radius) {
  std::vector<double> window;
  for (int row = y - radius; row <= y + radius; ++row) {
    const auto middle = image.begin() + row * width + x;
    window.insert(window.end(), middle - radius, middle + radius + 1);
  }
  std::sort(window.begin(), window.end());
  return window;
}
