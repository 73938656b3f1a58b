// Confines a test to its device, and fails it if the device is absent, before it can skip its work and pass.
// Outside tests this does nothing. sycl/private/devices.bzl explains how a test learns its device.

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>

#include "sycl/private/test_environment.h"

// This is sycl::platform::get_platforms(), which returns a std::vector and leaves out the platforms that have no selected device.
// Declaring it here spares every build a compile of SYCL's headers. If a runtime lacked it, programs would not link.
struct vector {
  void *begin, *end, *capacity;
};
struct vector get_platforms(void) __asm__("_ZN4sycl3_V18platform13get_platformsEv");

// Every SYCL library holds a copy of this file's object. Every host object refers to this symbol, so that one copy is linked.
__attribute__((weak, visibility("hidden"))) const char rules_sycl_require_device = 0;

// It runs after cpu_device.c has offered the CPU, and before any constructor that could create a queue.
__attribute__((constructor(103))) static void require_device(void) {
  const char *device = load_test_environment();
  if (device == NULL) {
    return;
  }
  const char *note = getenv("RULES_SYCL_TEST_NOTE");
  if (note != NULL) {
    fprintf(stderr, "rules_sycl: %s\n", note);
    unsetenv("RULES_SYCL_TEST_NOTE");
  }
  // C cannot destroy the vector. Keeping it in a static variable shows leak checkers that it is not lost.
  static volatile struct vector platforms;
  platforms = get_platforms();
  if (platforms.begin == platforms.end) {
    const char *selector = getenv("ONEAPI_DEVICE_SELECTOR");
    fprintf(stderr,
            "This test needs a SYCL device that matches %s, and this machine offers none.\n"
            "NVIDIA and AMD GPUs also need a runtime adapter. To see what is missing, run:\n"
            "  bazel run @rules_sycl//toolchain/cmd/syclconfig -- doctor\n",
            selector != NULL ? selector : device);
    _Exit(1);
  }
}
