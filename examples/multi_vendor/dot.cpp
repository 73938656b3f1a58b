#include "dot.hpp"

#include <rules_sycl/arch.hpp>
#include <sycl/sycl.hpp>

namespace {

struct Answer {
  int value;
  char path[16];
};

// Each pass of the compiler sees one branch. The kernel around this function
// captures the same variables in all of them, as it must.
Answer dot_on_device(Bytes a, Bytes b) {
#if RULES_SYCL_NVIDIA_ARCH >= RULES_SYCL_ARCH_SM_61
  int sum;
  asm("dp4a.s32.s32 %0, %1, %2, 0;" : "=r"(sum) : "r"(sycl::bit_cast<int>(a)), "r"(sycl::bit_cast<int>(b)));
  return {sum, "NVIDIA's dp4a"};
#elif RULES_SYCL_IS_CDNA2 || RULES_SYCL_IS_CDNA3
  return {__builtin_amdgcn_sdot4(sycl::bit_cast<int>(a), sycl::bit_cast<int>(b), 0, false), "AMD's sdot4"};
#else
  return {a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3], "portable code"};
#endif
}

} // namespace

Dot dot(Bytes a, Bytes b) {
  sycl::queue queue;
  Answer *answer = sycl::malloc_host<Answer>(1, queue);
  queue.single_task([=] { *answer = dot_on_device(a, b); }).wait();
  Dot result{answer->value, answer->path};
  sycl::free(answer, queue);
  return result;
}
