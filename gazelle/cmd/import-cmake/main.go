// Command import-cmake writes Bazel BUILD files for a configured CMake build.
//
// Usage, in the Bazel workspace that holds the sources:
//
//	bazel run @rules_sycl//gazelle/cmd/import-cmake BUILD_DIR
//
// Package cmake asks CMake for the targets and tests, package convert makes
// rules of them, and this package writes the files and says what is left to do.
// docs/cmake.md is the manual.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake/convert"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
)

const usage = `usage: bazel run @rules_sycl//gazelle/cmd/import-cmake BUILD_DIR

Writes BUILD files for the targets and tests of a CMake project. BUILD_DIR is
a directory that "cmake -B BUILD_DIR" has configured. It need not be built.
`

func main() {
	log.SetPrefix("import-cmake: ")
	log.SetFlags(0)
	flag.Usage = func() { fmt.Fprint(flag.CommandLine.Output(), usage) }
	if flag.Parse(); flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	// "bazel run" starts the program elsewhere, and names the directory in which the user typed the command.
	dir, err := filepath.Abs(cmp.Or(os.Getenv("BUILD_WORKING_DIRECTORY"), os.Getenv("BUILD_WORKSPACE_DIRECTORY"), "."))
	if err == nil {
		err = run(os.Stdout, dir, flag.Arg(0))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// run imports a build directory into the workspace in or above dir.
func run(out io.Writer, dir, buildDir string) error {
	w, err := findWorkspace(dir)
	if err != nil {
		return err
	}
	build, err := cmake.Open(cmdline.Absolute(dir, buildDir))
	if err != nil {
		return err
	}
	// This is checked before CMake runs, so that another project's build is left alone.
	if _, err := convert.Locate(w.root, build.SourceDir); err != nil {
		return err
	}
	project, err := build.Read()
	if err != nil {
		return err
	}
	result, err := convert.Convert(project, w.root, w.modules)
	if err != nil {
		return err
	}
	if err := w.write(result.Files); err != nil {
		return err
	}
	summarize(out, result)
	return nil
}

// summarize prints what was imported, the lines that the user has to add, and what was not carried over.
func summarize(out io.Writer, r *convert.Result) {
	fmt.Fprintf(out, "Imported %s and %s into %s.\n", report.Count(r.Targets, "target"), report.Count(r.Tests, "test"), report.Count(len(r.Files), "file"))
	if len(r.Modules) > 0 {
		fmt.Fprintln(out, "\nAdd to MODULE.bazel:")
		for _, name := range slices.Sorted(maps.Keys(r.Modules)) {
			if version := r.Modules[name]; version != "" {
				fmt.Fprintf(out, "    bazel_dep(name = %q, version = %q)\n", name, version)
			} else {
				fmt.Fprintf(out, "    bazel_dep(name = %q)\n", name)
			}
		}
	}
	if r.Bazelrc != nil {
		fmt.Fprintf(out, "\nAdd to .bazelrc:\n    build %s\n", strings.Join(r.Bazelrc, " "))
	}
	if r.Ignore != "" {
		fmt.Fprintf(out, "\nThe rules do not need the directory %s. Delete it, or name it in .bazelignore.\n", r.Ignore)
	}
	if r.Losses == nil {
		fmt.Fprintln(out, "\nNot carried over: nothing.")
		return
	}
	fmt.Fprintln(out, "\nNot carried over:")
	for _, loss := range r.Losses {
		fmt.Fprintf(out, "- %s.\n", loss.Reason)
		for _, subject := range loss.Subjects {
			fmt.Fprintf(out, "    %s\n", subject)
		}
	}
}
