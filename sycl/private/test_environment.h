// Gives a test of any rule the variables that a sycl_test gets from Bazel; see devices.bzl.
// TEST_ENVIRONMENT is the path, in the runfiles, of the file that lists them as lines of NAME=VALUE.

#ifndef RULES_SYCL_TEST_ENVIRONMENT_H
#define RULES_SYCL_TEST_ENVIRONMENT_H

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Returns the name of the test's device, or NULL if it has none or the program is not a test.
static const char *load_test_environment(void) {
  const char *runfiles = getenv("TEST_SRCDIR");
  if (runfiles != NULL && getenv("RULES_SYCL_TEST_DEVICE") == NULL) {
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%s/%s", runfiles, TEST_ENVIRONMENT);
    FILE *file = fopen(text, "r");
    while (file != NULL && fgets(text, sizeof text, file) != NULL) {
      char *value = text;
      const char *name = strsep(&value, "=");
      if (value != NULL) {
        setenv(name, strsep(&value, "\n"), 1);
      }
    }
    if (file != NULL) {
      fclose(file);
    }
  }
  return getenv("RULES_SYCL_TEST_DEVICE");
}

#endif
