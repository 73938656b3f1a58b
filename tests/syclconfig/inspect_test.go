package syclconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

// codeFor lists "vendor format architecture kind" for all of one kernel's code but PTX.
func codeFor(i bazeltest.Inspection, kernel string) []string {
	var lines []string
	for _, image := range i.Images {
		if slices.ContainsFunc(image.Kernels, func(k struct{ Name, Symbol string }) bool { return k.Name == kernel }) {
			for _, code := range image.Code {
				if code.Kind != "ptx" {
					lines = append(lines, fmt.Sprintf("%s %s %s %s", image.Vendor, image.Format, code.Architecture, code.Kind))
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func TestInspectFindsEveryVendorsCode(t *testing.T) {
	w := build(t, "//app", "//app:libplugin.so", "//kernels")
	want := []string{
		"amd offload-bundle gfx90a code-object",
		"any spirv spir64 spirv",
		"cpu opencl-cpu avx2 opencl-cpu",
		"intel zebin pvc zebin",
		"nvidia fatbin sm_80 cubin",
		"nvidia fatbin sm_90 cubin",
	}
	for _, file := range []string{"app/app", "app/libplugin.so", "kernels/libkernels.a"} {
		got := bazeltest.Inspect(t, w.Bin(file))
		for _, kernel := range []string{"demo::Fill<float>", "demo::Fill<double>"} {
			if code := codeFor(got, kernel); !slices.Equal(code, want) {
				t.Errorf("%s, %s:\n got %q\nwant %q", file, kernel, code, want)
			}
		}
		for _, image := range got.Images {
			if (image.Member != "") != strings.HasSuffix(file, ".a") || !image.Linked || image.Size == 0 {
				t.Errorf("%s: %+v", file, image)
			}
		}
	}
	table := run(t, 0, syclconfig(t, w.Dir, "inspect", w.Bin("app/app"))).Stdout
	bazeltest.Contains(t, table, "sm_90 (cubin+ptx)", "needs fp64", "demo::Fill<double>")
}

func TestInspectReadsTheStockCompilersFiles(t *testing.T) {
	linked := []string{"amd offload-bundle gfx90a code-object", "nvidia fatbin sm_80 cubin"}
	unlinked := []string{"amd llvm-bitcode gfx90a llvm-bitcode", "nvidia llvm-bitcode sm_80 llvm-bitcode"}
	for file, want := range map[string][]string{"plain": linked, "packed": linked, "fat.o": unlinked, "fat.a": unlinked} {
		got := bazeltest.Inspect(t, filepath.Join(stock(t), file))
		if code := codeFor(got, "demo::Stock"); !slices.Equal(code, want) {
			t.Errorf("%s:\n got %q\nwant %q", file, code, want)
		}
		for _, image := range got.Images {
			if image.Compressed != (file == "packed") || image.Linked == strings.HasPrefix(file, "fat") {
				t.Errorf("%s: %+v", file, image)
			}
		}
	}
}

func TestInspectRefusesCutAndForeignFiles(t *testing.T) {
	dir := t.TempDir()
	for _, file := range []string{"packed", "fat.o", "fat.a"} {
		data, err := os.ReadFile(filepath.Join(stock(t), file))
		if err != nil {
			t.Fatal(err)
		}
		for _, size := range []int{20, len(data) / 2, len(data) - 2} {
			if err := os.WriteFile(filepath.Join(dir, file), data[:size], 0o644); err != nil {
				t.Fatal(err)
			}
			bazeltest.Contains(t, run(t, 1, syclconfig(t, dir, "inspect", file)).Stderr, file+": truncated")
		}
	}
	bazeltest.Contains(t, run(t, 1, syclconfig(t, "", "inspect", "testdata/stock.cpp")).Stderr, "not an ELF executable")
	bazeltest.Contains(t, run(t, 0, syclconfig(t, "", "inspect", os.Args[0])).Stdout, "holds no SYCL device images")
}

func TestImagesTestPassesOnlyOnTheExactArchitectures(t *testing.T) {
	w := workspace(t)
	r := w.Fail(t, slices.Concat([]string{"test", "--test_output=errors", "--test_summary=short"}, everyVendor, []string{"//app:all", "//app:wrong_images_test"})...)
	bazeltest.Contains(t, r.Output(), "3 tests pass and 1 fails",
		"//app:app ships other architectures", "missing:    sm_120\n", "unexpected: avx2\n")
}

func TestOnlyAnImagesTestDependsOnItsChecker(t *testing.T) {
	w := workspace(t)
	for target, want := range map[string]bool{"//app": false, "//app:app_images_test": true} {
		r := w.Run(t, slices.Concat([]string{"cquery"}, everyVendor, []string{fmt.Sprintf("filter('checkimages|klauspost', deps(%s))", target)})...)
		if (r.Stdout != "") != want {
			t.Errorf("%s depends on:\n%s", target, r.Stdout)
		}
	}
}

func TestBazelRunStartsFromTheUsersDirectory(t *testing.T) {
	w := build(t, "//app")
	inPackage := func(args ...string) string {
		cmd := w.Command(slices.Concat([]string{"run"}, everyVendor, []string{"@rules_sycl//toolchain/cmd/syclconfig", "--"}, args)...)
		cmd.Dir = w.Path("app")
		return run(t, 0, cmd).Stdout
	}
	bazeltest.Contains(t, inPackage("inspect", "../bazel-bin/app/app"), "demo::Fill<float>")
	// This one calls Bazel in its turn.
	bazeltest.Contains(t, inPackage(slices.Concat([]string{"compdb", "--json", ":app"}, bazelOptions(w), []string{"--"}, everyVendor)...), w.Path("app/main.cpp"))
}

// Bazel points bazel-bin at the configuration of the target that it runs.
func TestRunningTheToolLeavesBazelBinAtTheProgram(t *testing.T) {
	flags := slices.Concat([]string{"cquery", "--@rules_go//go/config:pure=false"}, everyVendor)
	found := strings.Fields(build(t, "//app").Run(t, append(flags, "//app + @rules_sycl//toolchain/cmd/syclconfig")...).Stdout)
	if len(found) != 4 || found[1] != found[3] {
		t.Errorf("the targets and their configurations are %q", found)
	}
}
