package toolchains_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// declared returns a workspace whose BUILD file declares the compiler in a directory.
func declared(t *testing.T, compiler string) *bazeltest.Workspace {
	files := map[string]string{}
	for _, name := range []string{"kernel.cpp", "main.cpp"} {
		content, err := os.ReadFile("testdata/app/" + name)
		must(t, err)
		files[name] = string(content)
	}
	w := bazeltest.Open(t, "declared", bazeltest.Options{Files: files})
	for name, dir := range map[string]string{"oneapi": compiler, "rocm": mockROCm(t, "bitcode")} {
		link := w.Path("toolchain/" + name)
		must(t, os.Symlink(dir, link))
		t.Cleanup(func() { must(t, os.RemoveAll(link)) })
	}
	return w
}

func TestAToolchainInABuildFile(t *testing.T) {
	w := declared(t, pinnedFiles(t))

	t.Run("runs a kernel", func(t *testing.T) { runs(t, w, "//:app") })
	t.Run("lends its runtime to a cc_library", func(t *testing.T) { runs(t, w, "//:without_kernels") })
	t.Run("is seen by an aspect", func(t *testing.T) {
		built := w.Run(t, "build", "--aspects=//:aspect.bzl%summary", "--output_groups=summary", "--show_result=9", "--norun_validations", "//:kernel", "//:binary", "//:test").Stderr
		var summaries []string
		for word := range strings.FieldsSeq(built) {
			if strings.HasSuffix(word, ".summary") {
				summaries = append(summaries, w.Read(t, word))
			}
		}
		const compiler = "dpcpp toolchain/oneapi/bin/compiler/clang++ "
		bazeltest.Contains(t, strings.Join(summaries, "\n"),
			compiler+"spir64 kernel.cpp OWN EXPORTED", compiler+"spir64 gfx90a main.cpp -Wall EXPORTED", compiler+"spir64 main.cpp EXPORTED")
	})
}
