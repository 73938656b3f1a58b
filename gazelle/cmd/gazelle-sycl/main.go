// Command gazelle-sycl writes and updates the Bazel build files of a tree of
// SYCL sources. It is Gazelle with the SYCL language, and needs no Bazel.
//
// Usage:
//
//	gazelle-sycl [flags] [directories]
//
// It takes Gazelle's flags. With -mode=diff it prints what it would change, and
// exits with 1 if there is anything.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"strings"

	"github.com/bazel-contrib/bazel-gazelle/v2/cmd/gazelle/update"
	"github.com/bazelbuild/bazel-gazelle/language"

	"github.com/rulessycl/rules_sycl/gazelle"
)

func main() {
	log.SetPrefix("gazelle: ")
	log.SetFlags(0)

	dir, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	// "bazel run" starts the program elsewhere, and names the workspace.
	dir = cmp.Or(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), dir)

	err = update.Run(context.Background(), []language.Language{gazelle.NewLanguage()}, dir, os.Args[1:])
	switch {
	case err == nil, errors.Is(err, flag.ErrHelp):
	case errors.Is(err, update.ErrDiff):
		os.Exit(1)
	case strings.Contains(err.Error(), "WORKSPACE cannot be found"):
		log.Fatalf("there is no MODULE.bazel in or above %s; create one at the top of the source tree, or pass -repo_root", dir)
	default:
		log.Fatal(err)
	}
}
