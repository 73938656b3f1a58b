#!/bin/sh
# Stands in for Bazel's merger: joins the reports that it would read, from where it would look.
set -eu
find "$COVERAGE_DIR" -name '*.gcov' -exec cat {} + -o -name '*.gcov.json.gz' -exec gzip -dc {} + >"$COVERAGE_OUTPUT_FILE"
