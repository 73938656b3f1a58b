#pragma once

#include <functional>

// What one workload reports.
struct Result {
  double seconds = 0;
  bool correct = true;

  Result& operator+=(const Result& other);
};

// Returns the shortest of several runs, after one that pays for run-time compilation.
double best_seconds(const std::function<void()>& run);

// Compares within a tolerance that is relative for large values and absolute for small ones.
bool near(double got, double want, double tolerance = 1e-3);
