// Finds the files of the runtime, which lie in the directory from which libsycl was loaded.

#ifndef RULES_SYCL_BESIDE_LIBSYCL_H
#define RULES_SYCL_BESIDE_LIBSYCL_H

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int find_libsycl(struct dl_phdr_info *library, size_t size, void *found) {
  (void)size;
  *(const char **)found = library->dlpi_name;
  return strstr(library->dlpi_name, "/libsycl.so") != NULL || strstr(library->dlpi_name, "/libsycl-preview.so") != NULL;
}

// Writes the path of a file of the runtime, and says whether the file is there.
static int beside_libsycl(const char *name, char path[PATH_MAX]) {
  const char *libsycl;
  if (!dl_iterate_phdr(find_libsycl, &libsycl)) {
    return 0;
  }
  snprintf(path, PATH_MAX, "%.*s/%s", (int)(strrchr(libsycl, '/') - libsycl), libsycl, name);
  return access(path, R_OK) == 0;
}

#endif
