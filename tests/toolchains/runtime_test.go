package toolchains_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// A release whose libraries all have names that the rules have never seen.
func TestTheRuntimeIsWhatLibsyclNeedsAndLoads(t *testing.T) {
	dir := mockCompiler(t, "")
	library := func(name, loads string, needs ...string) {
		source := filepath.Join(t.TempDir(), "library.c")
		must(t, os.WriteFile(source, fmt.Appendf(nil, "const char *loads = %q;\n", loads), 0o644))
		args := []string{"-shared", "-fPIC", source, "-o", dir + "/lib/" + name, "-Wl,--no-as-needed,-soname," + name, "-L" + dir + "/lib"}
		for _, needed := range needs {
			args = append(args, "-l:"+needed)
		}
		execute(t, "cc", args...)
	}
	for _, name := range strings.Fields("libdeep.so.1 libfor_cpu.so.2 libunrelated.so.1 libcuda.so.1 libsycl-jit.so libsycl-preview.so.9") {
		library(name, "")
	}
	library("libplug_in.so", "", "libdeep.so.1", "libcuda.so.1")
	library("libneeded.so.3", "libplug_in.so")
	library("libsycl.so.9", "libsycl-jit.so", "libneeded.so.3")
	library("libintelocl.so", "", "libfor_cpu.so.2")

	w := open(t, fmt.Sprintf("sycl.local(path = %q)", dir))
	runfiles := w.Run(t, "cquery", "//:kernel", "--output=starlark", "--starlark:expr=[file.basename for file in target.default_runfiles.files.to_list()]").Stdout
	bazeltest.Contains(t, runfiles, "libsycl.so.9", "libneeded.so.3", "libplug_in.so", "libdeep.so.1", "libfor_cpu.so.2")
	lacks(t, runfiles, "libunrelated", "libcuda", "libsycl-jit", "libsycl-preview")
}
