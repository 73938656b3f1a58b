package stock

import (
	"debug/elf"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

var (
	// The rules tag SYCL's own templates on a kernel whose name is local to a file; see builder/dpcpp/kernels/local.go.
	tagged = regexp.MustCompile(`^(_ZN|_ZZN|_ZGVZN)(K?)4\w{4}3_V1`)
	// Clang spells an enable_if as the first equivalent one that it has read, and a precompiled header
	// changes that order. Each object has its own copy of such a template of SYCL's, so either name will do.
	condition = regexp.MustCompile(`^(_ZNK?4sycl.*NSt9enable_ifI).*`)
	// These tie an object to its device images and to the runtime.
	anchor = regexp.MustCompile(`^rules_sycl_`)
	// With omit_host_kernels, a class of the rules holds each kernel.
	holder = regexp.MustCompile(`10H(eld|ost)Kernel`)
)

// externalSymbols returns the binding of each symbol that an object shares with others, or "undefined".
func externalSymbols(t *testing.T, object string) map[string]string {
	t.Helper()
	file, err := elf.Open(object)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, s := range symbols {
		if binding := elf.ST_BIND(s.Info); binding != elf.STB_LOCAL && !anchor.MatchString(s.Name) {
			name := tagged.ReplaceAllString(s.Name, "${1}${2}4sycl3_V1")
			if s.Section != elf.SHN_UNDEF {
				name = condition.ReplaceAllString(name, "$1")
			}
			if all[name] = binding.String(); s.Section == elf.SHN_UNDEF {
				all[name] = "undefined"
			}
		}
	}
	return all
}

func TestHostObjectsHaveTheStockCompilersSymbols(t *testing.T) {
	w := workspace(t)
	sources := map[string]string{
		"saxpy.cpp":    filepath.Join(bazeltest.Root, "examples/saxpy/saxpy.cpp"),
		"forms.cpp":    "../e2e/testdata/workspace/identity/forms.inc",
		"pointer.cpp":  w.Path("pointer_in_kernel_name/main.cpp"),
		"static.cpp":   w.Path("static_init_dynamic/lib.cpp"),
		"explicit.cpp": w.Path("explicit_instantiation/scale.cpp"),
	}
	for name, path := range sources {
		w.Write(t, "symbols/"+name, strings.ReplaceAll(read(t, path), `"examples/saxpy/`, `"`))
		headers, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.hpp"))
		for _, header := range headers {
			w.Write(t, "symbols/"+filepath.Base(header), read(t, header))
		}
	}
	w.Write(t, "symbols/BUILD.bazel", `load("@rules_sycl//sycl:defs.bzl", "sycl_library")
[sycl_library(name = name, srcs = glob(["*pp"]), local_defines = ["NDEBUG", "VALUE=1", "REPORT=report"], features = features)
 for name, features in {"with_bodies": ["-omit_host_kernels"], "without_bodies": []}.items()]
`)
	w.Run(t, "build", "--output_groups=compilation_outputs", "//symbols:all")
	for name := range sources {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			object := filepath.Join(t.TempDir(), "stock.o")
			output(t, w, slices.Concat(icpx(t, w), strings.Fields("-O0 -fstack-protector -DNDEBUG -DVALUE=1 -DREPORT=report -c -o"), []string{object, w.Path("symbols/" + name)})...)
			want := externalSymbols(t, object)

			got := externalSymbols(t, w.Bin("symbols/_sycl/with_bodies/"+name+"/"+name+".o"))
			for _, symbol := range bazeltest.Differing(got, want) {
				// What describes a file-local kernel is local to the file here.
				if got[symbol] != "" || !strings.Contains(symbol, "KernelInfo") {
					t.Errorf("%s is %q, and with the stock compiler %q", symbol, got[symbol], want[symbol])
				}
			}

			// Without bodies an object may lack what only kernels use. It must keep all that other objects can rely on.
			got = externalSymbols(t, w.Bin("symbols/_sycl/without_bodies/"+name+"/"+name+".o"))
			for _, symbol := range bazeltest.Differing(got, want) {
				if !holder.MatchString(symbol) && (got[symbol] != "" || want[symbol] == elf.STB_GLOBAL.String()) {
					t.Errorf("without bodies, %s is %q, and with the stock compiler %q", symbol, got[symbol], want[symbol])
				}
			}
		})
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
