// Uses the parts of SYCL that need the passes and the device link to cooperate.
#include <sycl/sycl.hpp>

#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <rules_sycl/arch.hpp>

#ifdef __CUDA_ARCH__
#error "third-party headers would take this pass for CUDA"
#endif
#if defined(__SYCL_DEVICE_ONLY__) && defined(__NVPTX__) != defined(__SYCL_CUDA_ARCH__)
#error "NVIDIA passes, and only they, know their architecture"
#endif

namespace oneapi = sycl::ext::oneapi::experimental;

constexpr sycl::specialization_id<int> factor{1};
static constexpr sycl::specialization_id<int> offset{5};
oneapi::device_global<int> shared;
static oneapi::device_global<int> hidden;

class FloatKernel;
class DoubleKernel;

int main(int argc, char **) {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *number = sycl::malloc_shared<int>(1, queue);
  float *real = sycl::malloc_shared<float>(2, queue);
  auto show = [&](const char *what) {
    queue.wait();
    std::printf("%s: %d\n", what, *number);
  };

  queue.submit([&](sycl::handler &handler) {
    handler.set_specialization_constant<factor>(6);
    handler.single_task([=](sycl::kernel_handler kernel) {
      *number = kernel.get_specialization_constant<factor>() * 10 + kernel.get_specialization_constant<offset>();
    });
  });
  show("constants");

  const int three = 3, four = 4;
  queue.copy(&three, shared);
  queue.copy(&four, hidden);
  queue.single_task([=] { *number = shared * 10 + hidden; });
  show("globals");

  *number = 0;
  queue.parallel_for(sycl::nd_range<1>(64, 16), sycl::reduction(number, sycl::plus<>()),
                     [](sycl::nd_item<1> item, auto &sum) { sum += static_cast<int>(item.get_global_id(0)); });
  show("reduction");

  real[0] = 3, real[1] = 4;
  queue.single_task<FloatKernel>([=] { *number = std::abs(std::complex(real[0], real[1])) * 10 + std::floor(std::exp(real[0])); });
  show("mathematics");

  // Fast math would fold this to false.
  real[0] = NAN;
  queue.single_task([=] { *number = real[0] != real[0]; });
  show("precise");

  queue.single_task<DoubleKernel>([=] { *number = static_cast<int>((real[1] + 1e-12 - real[1]) * 1e12 + 0.5); });
  show("double");

  if constexpr (sycl::all_devices_have_v<sycl::aspect::fp64>) {
    queue.single_task([=] { *number = 64; });
  } else {
    queue.single_task([=] { *number = 32; });
  }
  show("aspect");

  queue.single_task([=] { *number = RULES_SYCL_VENDOR == RULES_SYCL_VENDOR_CPU; });
  show("ahead of time");

  std::fflush(stdout);
  queue.single_task([=] {
#ifndef __AMDGCN__
    oneapi::printf("printf: %d\n", argc);
#endif
    assert(argc == 1);
  });
  queue.wait();
}
