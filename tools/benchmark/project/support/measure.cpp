#include "support/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

Result& Result::operator+=(const Result& other) {
  seconds += other.seconds;
  correct = correct && other.correct;
  return *this;
}

double best_seconds(const std::function<void()>& run) {
  using clock = std::chrono::steady_clock;
  run();
  double best = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 5; ++i) {
    const auto start = clock::now();
    run();
    best = std::min(best, std::chrono::duration<double>(clock::now() - start).count());
  }
  return best;
}

bool near(double got, double want, double tolerance) {
  return std::abs(got - want) <= tolerance * std::max(1.0, std::abs(want));
}
