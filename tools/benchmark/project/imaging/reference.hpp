#pragma once

#include <complex>
#include <vector>

// Host versions of single results, to check the kernels against.
std::vector<double> sorted_window(const std::vector<int>& image, int width, int y, int x, int radius);
std::complex<double> fourier_coefficient(const std::vector<int>& samples, int k);
