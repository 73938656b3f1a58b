package monorepo

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// tests/analysis checks the keys against the settings' spellings.

var choice = regexp.MustCompile(`WITH_\w+`)

// hasChoices checks which of //tuned's macros a query's result has.
func hasChoices(t *testing.T, result bazeltest.Result, want ...string) {
	t.Helper()
	got := slices.Compact(slices.Sorted(slices.Values(choice.FindAllString(result.Stdout, -1))))
	if !slices.Equal(got, want) {
		t.Errorf("select() chose %q, want %q", got, want)
	}
}

func tuned(t *testing.T, w *bazeltest.Workspace, flags ...string) bazeltest.Result {
	t.Helper()
	return w.Run(t, append([]string{"cquery", "--output=build", "//tuned"}, flags...)...)
}

func TestEachVendorsSelectTakesItsNarrowestKey(t *testing.T) {
	w := workspace(t)
	hasChoices(t, tuned(t, w, setting+"cuda_arch=80,H100", setting+"hip_arch=MI250"), "WITH_CUDA", "WITH_HOPPER_KERNELS", "WITH_MATRIX_CORES")
	hasChoices(t, tuned(t, w, setting+"cuda_arch=A100"), "WITH_CUDA")
}

func TestAPlatformChoosesArchitectures(t *testing.T) {
	w := workspace(t)
	check := func(recipe, architecture string, choices ...string) {
		build := commands(t, recipe)[0]
		bazeltest.Contains(t, w.Run(t, append([]string{"aquery"}, build[1:]...)...).Stdout, "square.cpp for "+architecture)
		hasChoices(t, tuned(t, w, build[2:]...), choices...)
	}
	check("Platforms on Bazel 7", "gfx90a", "WITH_MATRIX_CORES")
	if !strings.HasPrefix(w.Run(t, "info", "release").Stdout, "release 7.") {
		check("Platforms", "sm_90", "WITH_CUDA", "WITH_HOPPER_KERNELS")
	}
}

func TestKeysFollowAProgramsAttributes(t *testing.T) {
	w := workspace(t)
	// The query names one source, so that it shows what every pass over that source sees.
	passes := func(source, program string) string {
		return "mnemonic('Sycl(Device|Host)Compile', inputs('keys/" + source + "', deps(//keys:" + program + ")))"
	}
	hasChoices(t, w.Run(t, "aquery", passes("direct.cpp", "direct_on_hopper")), "WITH_HOPPER_KERNELS")
	hasChoices(t, w.Run(t, "aquery", passes("direct.cpp", "direct_on_ampere")))
	hasChoices(t, w.Run(t, "aquery", passes("indirect.cpp", "indirect_on_hopper")), "WITH_CUDA", "WITH_HOPPER_KERNELS")
}

func TestKeysKnowWhatNativeStandsFor(t *testing.T) {
	w := workspace(t)
	bin := t.TempDir()
	must(t, os.WriteFile(bin+"/nvidia-smi", []byte("#!/bin/sh\necho 9.0\n"), 0o755))
	path := "--repo_env=PATH=" + strings.Join([]string{bin, os.Getenv("PATH")}, ":")
	hasChoices(t, tuned(t, w, path, setting+"cuda_arch=native"), "WITH_CUDA", "WITH_HOPPER_KERNELS")
}
