// Gives AdaptiveCpp's runtime what it needs to compile kernels where Bazel runs programs. A variable that the user has set wins.

#define _GNU_SOURCE
#include <paths.h>
#include <stdlib.h>

#include "sycl/private/test_environment.h"

void rules_sycl_require_gpu(void);

// Every SYCL library holds a copy of this file's object. link.bzl has the linker ask for this symbol, so that one copy is linked.
__attribute__((weak, visibility("hidden"))) const char rules_sycl_set_environment = 0;

__attribute__((constructor(101))) static void set_environment(void) {
  // The runtime would keep compiled kernels in the home directory, which a sandbox does not let it write.
  const char *scratch = getenv("TEST_TMPDIR");
  if (scratch != NULL) {
    setenv("ACPP_APPDB_DIR", scratch, 0);
  }
  // For the CPU it calls Clang, which must find a linker.
  if (getenv("PATH") == NULL) {
    setenv("COMPILER_PATH", _PATH_DEFPATH, 0);
  }
  if (load_test_environment() != NULL) {
    rules_sycl_require_gpu();
  }
}
