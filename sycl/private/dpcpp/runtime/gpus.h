// Says which vendors' GPUs a machine has, and which of them the user has selected, without asking the SYCL runtime.
// The warning about a missing adapter and the selftest compare that with what the runtime can use.

#ifndef RULES_SYCL_GPUS_H
#define RULES_SYCL_GPUS_H

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

// WSL has no device file for NVIDIA's driver, only its library.
static inline int machine_has_nvidia_gpu(void) {
  return access("/dev/nvidiactl", F_OK) == 0 || access("/usr/lib/wsl/lib/libcuda.so.1", F_OK) == 0;
}

static inline int machine_has_amd_gpu(void) { return access("/dev/kfd", F_OK) == 0; }

static inline int starts_with(const char *text, const char *start) { return strncasecmp(text, start, strlen(start)) == 0; }

// Says whether ONEAPI_DEVICE_SELECTOR lets a program use the GPUs of a back end such as "cuda".
// Its terms that discard devices come last. If it has no others, it starts from all devices.
static inline int gpus_are_selected(const char *backend) {
  const char *term = getenv("ONEAPI_DEVICE_SELECTOR");
  int selected = term == NULL || *term == '\0' || *term == '!';
  for (; term != NULL; term = strchr(term, ';')) {
    term += *term == ';';
    const int discards = *term == '!';
    if (starts_with(term + discards, backend) || starts_with(term + discards, "*:gpu") || starts_with(term + discards, "*:*")) {
      selected = !discards;
    }
  }
  return selected;
}

#endif
