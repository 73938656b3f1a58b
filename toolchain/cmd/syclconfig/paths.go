package main

import (
	"os"
	"path/filepath"
)

// userPath resolves a path typed by the user. `bazel run` starts a program in
// its runfiles, so a relative path is taken from where Bazel was called.
func userPath(path string) string {
	if dir := os.Getenv("BUILD_WORKING_DIRECTORY"); dir != "" && !filepath.IsAbs(path) {
		return filepath.Join(dir, path)
	}
	return path
}
