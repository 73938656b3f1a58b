// Warns when a program has code for a GPU of this machine that the runtime
// cannot reach, since the program would otherwise run on the CPU in silence.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "beside_libsycl.h"
#include "gpus.h"

#define SILENCER "RULES_SYCL_NO_ADAPTER_WARNING"

// Objects with NVIDIA's or AMD's images define these; see the builder's link/wrap.go. If the
// references were hidden, gold would give a missing one an address other than 0.
__attribute__((weak, visibility("default"))) extern const char rules_sycl_holds_nvptx64, rules_sycl_holds_amdgcn;

// Every host object refers to this, so that one copy of the check is linked.
__attribute__((weak, visibility("hidden"))) const char rules_sycl_check_adapters = 0;

static int is_set(const char *variable) {
  const char *value = getenv(variable);
  return value != NULL && *value != '\0';
}

// Whether the user has chosen other devices, or taken charge of the adapters.
static int is_unwanted(const char *backend) {
  return !gpus_are_selected(backend) || is_set("UR_ADAPTERS_FORCE_LOAD") || is_set("UR_ADAPTERS_SEARCH_PATH");
}

// Loads an adapter as the runtime would, from the search path or else from beside libsycl. Returns 1 if it had to complain.
static int complain(const char *vendor, const char *backend) {
  char name[32], path[PATH_MAX];
  if (is_unwanted(backend)) {
    return 0;
  }
  snprintf(name, sizeof name, IS_BEFORE_2025 ? "libpi_%s.so" : "libur_adapter_%s.so.0", backend);
  const int is_there = beside_libsycl(name, path);
  if (dlopen(name, RTLD_LAZY) != NULL || (is_there && dlopen(path, RTLD_LAZY) != NULL)) {
    return 0;
  }
  const char *error = dlerror();
  if (!is_there && strncmp(error, name, strlen(name)) == 0) {
    fprintf(stderr,
            "rules_sycl: this machine's %s GPU goes unused, because the SYCL runtime has no %s. Add it to the toolchain's "
            "adapters in MODULE.bazel, or build with intel/llvm (see docs/devices.md of rules_sycl). " SILENCER "=1 silences this.\n",
            vendor, name);
  } else {
    fprintf(stderr,
            "rules_sycl: this machine's %s GPU goes unused, because %s does not load: %s. Install that, or put it on "
            "LD_LIBRARY_PATH. " SILENCER "=1 silences this.\n",
            vendor, name, error);
  }
  return 1;
}

// A machine without such a GPU pays for up to three failed look-ups of a file.
__attribute__((constructor(102))) static void check_adapters(void) {
  if (is_set(SILENCER)) {
    return;
  }
  int complaints = 0;
  if (&rules_sycl_holds_nvptx64 && machine_has_nvidia_gpu()) {
    complaints += complain("NVIDIA", "cuda");
  }
  if (&rules_sycl_holds_amdgcn && machine_has_amd_gpu()) {
    complaints += complain("AMD", "hip");
  }
  // The program's shared libraries each have a copy of this check.
  if (complaints > 0) {
    setenv(SILENCER, "1", 1);
  }
}
