// No kernel.
#include <cmath>

#include "imaging/reference.hpp"

std::complex<double> fourier_coefficient(const std::vector<int>& samples, int k) {
  std::complex<double> sum;
  for (std::size_t t = 0; t < samples.size(); ++t) {
    sum += std::polar<double>(samples[t], -2 * M_PI * k * t / samples.size());
  }
  return sum;
}
