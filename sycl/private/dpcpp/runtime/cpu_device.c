// Lets a program find the toolchain's OpenCL CPU device with no set-up, by
// naming it to the OpenCL loader. A variable that the user has set wins.

#define _GNU_SOURCE
#include <cpuid.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "beside_libsycl.h"

// Intel's OpenCL loader needs these, in this order, and has no run path by which to find them.
static const char *const needed_by_loader[] = {"libintlc.so.5", "libimf.so", "libirng.so", "libsvml.so"};

// The CPU device of oneAPI 2024 does not recognize AMD's Zen 5, which is family 26, and then compiles
// kernels that give wrong results. They are right if it is told which instructions to use.
static void name_instructions_of_newer_cpu(void) {
  unsigned version, ebx, ecx, edx;
  if (__get_cpuid(1, &version, &ebx, &ecx, &edx) && (version >> 8 & 0xf) + (version >> 20 & 0xff) >= 26) {
    setenv("CL_CONFIG_CPU_TARGET_ARCH", "core-avx2", 0);
  }
}

// Every SYCL library holds a copy of this file's object. Every host object refers
// to this symbol, so that one copy is linked.
__attribute__((weak, visibility("hidden"))) const char rules_sycl_offer_cpu_device = 0;

// This runs before any constructor that could create a queue.
__attribute__((constructor(101))) static void offer_cpu_device(void) {
  char path[PATH_MAX];
  if (IS_BEFORE_2025) {
    name_instructions_of_newer_cpu();
  }
  // A deployment may use another runtime than the one that it was built with.
  if (LOADER_IS_OCL_ICD && beside_libsycl("librules_sycl_opencl.so", path)) {
    setenv("OCL_ICD_VENDORS", path, 0);
    return;
  }
  if (beside_libsycl("libintelocl.so", path)) {
    setenv("OCL_ICD_FILENAMES", path, 0);
  }
  for (size_t i = 0; i < sizeof needed_by_loader / sizeof *needed_by_loader; ++i) {
    if (dlopen(needed_by_loader[i], RTLD_LAZY | RTLD_NOLOAD) == NULL && beside_libsycl(needed_by_loader[i], path)) {
      dlopen(path, RTLD_LAZY);
    }
  }
}
