// Multiplies two matrices with the library of whichever device the program finds.
// A SYCL kernel fills them and the library multiplies them, in order on one queue.

#include <sycl/sycl.hpp>

#include <oneapi/mkl/blas.hpp>

#include <cstdio>
#include <stdexcept>
#include <vector>

#ifdef WITH_CUBLAS
#include <cublas_v2.h>
#endif

namespace {

// Every matrix is n by n, and stored column by column.
constexpr int n = 64;

// Small whole numbers, so that every library's sums are exact.
float element(int index) { return static_cast<float>(index % 7); }

#ifdef WITH_CUBLAS
void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

// Memory from sycl::malloc_device is CUDA's device memory, and the queue lends cuBLAS its CUDA stream.
void multiply_with_cublas(sycl::queue &queue, const float *a, const float *b, float *c) {
  // A real program would keep one handle for all its calls.
  cublasHandle_t handle = nullptr;
  queue.submit([&](sycl::handler &handler) {
    handler.ext_codeplay_enqueue_native_command([=, &handle](sycl::interop_handle interop) {
      const float one = 1, zero = 0;
      check(cublasCreate(&handle));
      check(cublasSetStream(handle, interop.get_native_queue<sycl::backend::ext_oneapi_cuda>()));
      check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, b, n, &zero, c, n));
    });
  });
  queue.wait_and_throw();
  check(cublasDestroy(handle));
}
#endif

// Sets c to a times b, and returns the name of the library that did it.
const char *multiply(sycl::queue &queue, const float *a, const float *b, float *c) {
#ifdef WITH_CUBLAS
  if (queue.get_backend() == sycl::backend::ext_oneapi_cuda) {
    multiply_with_cublas(queue, a, b, c);
    return "cuBLAS";
  }
#endif
  const auto as_is = oneapi::mkl::transpose::nontrans;
  oneapi::mkl::blas::column_major::gemm(queue, as_is, as_is, n, n, n, 1.0f, a, n, b, n, 0.0f, c, n);
  return "oneMKL";
}

} // namespace

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  float *a = sycl::malloc_device<float>(3 * n * n, queue), *b = a + n * n, *c = b + n * n;
  queue.parallel_for(2 * n * n, [=](sycl::id<1> i) { a[i] = element(i); });
  const char *library = multiply(queue, a, b, c);
  std::vector<float> product(n * n);
  queue.copy(c, product.data(), product.size()).wait_and_throw();
  sycl::free(a, queue);

  int right = 0;
  for (int i = 0; i < n * n; ++i) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += element(k * n + i % n) * element(n * n + i / n * n + k);
    right += product[i] == sum;
  }
  std::printf("%s: %d of %d elements are right\n", library, right, n * n);
  return right != n * n;
}
