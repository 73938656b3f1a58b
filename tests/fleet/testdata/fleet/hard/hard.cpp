// Kernels that are hard to put into one image for several architectures. The
// program checks their answers and prints which architecture's code gave them.

#include "library.hpp"

#include <cstdio>
#include <numeric>
#include <utility>

namespace oneapi = sycl::ext::oneapi::experimental;

#ifdef __SYCL_CUDA_ARCH__
#define ARCHITECTURE __SYCL_CUDA_ARCH__
#else
#define ARCHITECTURE 0
#endif

// Divides both vendors' architectures in two.
#if ARCHITECTURE >= 900 || defined(__gfx942__)
#define NEWER 1
#else
#define NEWER 0
#endif

oneapi::device_global<int> shared_counter;
static oneapi::device_global<int> file_static;
oneapi::device_global<int, decltype(oneapi::properties(oneapi::device_image_scope))> image_scoped;

constexpr sycl::specialization_id<int> factor(3);
constexpr sycl::specialization_id<int> addend(5);

template <int N> class Many;

static int failures = 0;

static void expect(const char *what, int got, int want) {
  if (got != want) {
    std::printf("%s: got %d, want %d\n", what, got, want);
    ++failures;
  }
}

template <int... N> static void many_kernels(sycl::queue &queue, int *out, std::integer_sequence<int, N...>) {
  (queue.single_task<Many<N>>([=] { out[N] = N * N + ARCHITECTURE; }), ...);
  queue.wait();
}

static int same_name(sycl::queue &queue, int *out) {
  int value = 100;
  queue.copy(&value, file_static).wait();
  queue.single_task([=] { *out = file_static + 1; }).wait();
  return *out;
}

static void optional_features(sycl::queue &queue, int *out, bool newer) {
  out[0] = 20000002;
  queue.single_task<class Double>([=] { out[0] = static_cast<int>(out[0] * 1.5); }).wait();
  expect("fp64", out[0], 30000003);

  // The newer architectures give this kernel a module of its own; the others leave it among the rest.
  out[0] = 2049;
  queue.single_task<class SometimesHalf>([=] {
#if NEWER
    out[0] = static_cast<int>(sycl::half(static_cast<float>(out[0])));
#else
    out[0] = static_cast<int>(static_cast<float>(out[0]));
#endif
  }).wait();
  expect("fp16 on some architectures", out[0], newer ? 2048 : 2049);
}

static void work_groups(sycl::queue &queue, int *out) {
  auto reverse = [&](std::size_t size) {
    queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<char> bytes(size, handler);
      sycl::local_accessor<int> ints(size, handler);
      handler.parallel_for<class Reverse>(
          sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> item) [[sycl::reqd_work_group_size(64)]] {
            int i = item.get_local_id(0);
            bytes[i] = i;
            ints[i] = 1000 * i;
            sycl::group_barrier(item.get_group());
            out[i] = bytes[63 - i] + ints[63 - i];
          });
    }).wait();
  };
  reverse(64);
  expect("local accessors", out[1], 62062);
  try {
    reverse(128);
    expect("a wrong work-group size is refused", false, true);
  } catch (const sycl::exception &error) {
    expect("a wrong work-group size is refused", error.code() == sycl::errc::nd_range, true);
  }

  out[0] = 0;
  queue.parallel_for<class Sum>(sycl::nd_range<1>(256, 64), sycl::reduction(out, sycl::plus<int>()),
                                [=](sycl::nd_item<1> item, auto &sum) { sum += static_cast<int>(item.get_global_id(0)); }).wait();
  expect("reduction", out[0], 255 * 256 / 2);
}

static void device_globals(sycl::queue &queue, int *out) {
  int value = 7;
  queue.copy(&value, shared_counter).wait();
  queue.single_task<class AddToGlobal>([=] { shared_counter = shared_counter + 10; }).wait();
  queue.single_task<class ReadGlobal>([=] { *out = shared_counter; }).wait();
  expect("device global", *out, 17);

  // The host can copy this kind only if a single image holds it.
  for (int launch = 0; launch < 2; ++launch) {
    queue.single_task<class ImageScope>([=] { *out = image_scoped.get() += 21; }).wait();
  }
  expect("device_image_scope", *out, 42);

  expect("the program's static function", same_name(queue, out), 101);
  expect("the library's static function", library_same_name(queue, out), 202);
}

static void specialization_constants(sycl::queue &queue, int *out) {
  queue.submit([&](sycl::handler &handler) {
    handler.set_specialization_constant<factor>(11);
    handler.single_task<class Specialized>([=](sycl::kernel_handler kernel) {
      *out = 100 * kernel.get_specialization_constant<factor>() + kernel.get_specialization_constant<addend>();
    });
  }).wait();
  expect("specialization constants", *out, 1105);
}

static void other_arguments(sycl::queue &queue, int *out, bool newer) {
  int first = 1, second = 20, third = 300;
  queue.single_task<class OtherArguments>([first, second, third, out] {
#if NEWER
    *out = second + third;
#else
    *out = first + third;
#endif
  }).wait();
  expect("other arguments on other architectures", *out, newer ? 320 : 301);
}

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_host<int>(128, queue);

  queue.single_task<class Architecture>([=] {
    out[0] = ARCHITECTURE;
    out[1] = NEWER;
    out[2] = library_architecture(1);
  }).wait();
  const int architecture = out[0];
  const bool newer = out[1];
  expect("a call into another library", out[2], architecture + 1);

  many_kernels(queue, out, std::make_integer_sequence<int, 3>());
  expect("many kernels", std::accumulate(out, out + 3, 0), 5 + 3 * architecture);
  optional_features(queue, out, newer);
  work_groups(queue, out);
  device_globals(queue, out);
  specialization_constants(queue, out);
  other_arguments(queue, out, newer);

  sycl::free(out, queue);
  std::printf("%d wrong answers from __SYCL_CUDA_ARCH__ %d on %s\n", failures, architecture,
              queue.get_device().get_info<sycl::info::device::name>().c_str());
  return failures != 0;
}
