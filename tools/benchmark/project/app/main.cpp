// Runs every workload, checks its answer and reports the time in kernels.
#include <cstdio>
#include <utility>

#include "algorithms/algorithms.hpp"
#include "imaging/imaging.hpp"
#include "linalg/linalg.hpp"
#include "physics/physics.hpp"

int main() {
  const std::pair<const char*, Result (*)(sycl::queue&)> workloads[] = {
      {"axpy", axpy},     {"gemm", gemm}, {"spmv", spmv},     {"histogram", histogram},
      {"reduce", reduce}, {"scan", scan}, {"fields", fields}, {"nbody", nbody},
      {"blur", blur},     {"fourier", fourier}, {"fractal", fractal}, {"median", median}, {"transpose", transpose},
  };
  sycl::queue queue{sycl::property::queue::in_order{}};
  Result total;
  for (const auto& [name, run] : workloads) {
    const Result result = run(queue);
    std::printf("%-10s %.6f s  %s\n", name, result.seconds, result.correct ? "ok" : "WRONG");
    total += result;
  }
  std::printf("kernel seconds: %.6f\n", total.seconds);
  return total.correct ? 0 : 1;
}
