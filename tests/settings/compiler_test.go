package settings_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rulessycl/rules_sycl/tests/internal/bazeltest"
)

type checker func(t *testing.T, source string, flags ...string) string

// compiler returns a function that checks a source's syntax with the toolchain's
// compiler and no vendor's toolkit, and returns its diagnostics.
func compiler(t *testing.T) checker {
	w := open(t, "")
	path := actions(t, w)["//:s0"][0].Compiler
	return func(t *testing.T, source string, flags ...string) string {
		t.Helper()
		file := filepath.Join(t.TempDir(), "probe.cpp")
		if err := os.WriteFile(file, []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(filepath.Join(w.OutputBase, path), slices.Concat([]string{
			"--intel", "-fsyntax-only", "-Qunused-arguments", "-fno-caret-diagnostics", "-Werror=undef",
			"-nogpulib", "-fno-sycl-libspirv", "-Wno-unsafe-libspirv-not-linked",
			"-I", filepath.Join(bazeltest.Root, "sycl/include"), file,
		}, flags)...)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", flags, err, out)
		}
		return string(out)
	}
}

// usable returns the listed values of a setting that the toolchain is said to take.
func usable(t *testing.T, setting string) (names []string) {
	out, _ := syclconfig(t, "archs", "--json", setting)
	for _, entry := range decode[[]struct{ Name, Family string }](t, out) {
		out, code := syclconfig(t, slices.Concat([]string{"flags", "--" + setting + "=" + entry.Name}, versions)...)
		if code == 0 && entry.Family != "" && !strings.HasPrefix(out, "note:") {
			names = append(names, entry.Name)
		}
	}
	return names
}

// passesOf checks a source for the host, for SPIR-V and for each architecture of some settings, and returns what report prints.
func passesOf(t *testing.T, check checker, source string, args ...string) []string {
	diagnostics := check(t, source, "-fsycl")
	for _, s := range steps(t, args...) {
		if s.Action == "sycl-device-compile" && s.Target != "spir64" {
			diagnostics += check(t, source, append(s.Flags, "-fsycl-device-only")...)
		}
	}
	return passes(diagnostics)
}

// report makes each pass print its vendor and architecture.
const report = `
#define TEXT(...) #__VA_ARGS__
#define EXPAND(...) TEXT(__VA_ARGS__)
#pragma message("pass " EXPAND(RULES_SYCL_VENDOR RULES_SYCL_ARCH) ".")
#ifdef __CUDA_ARCH__
#error __CUDA_ARCH__ is defined
#endif
`

const header = "#include <rules_sycl/arch.hpp>\n"

func passes(diagnostics string) (all []string) {
	for _, match := range regexp.MustCompile(`pass (\d \w+)\.`).FindAllStringSubmatch(diagnostics, -1) {
		all = append(all, match[1])
	}
	slices.Sort(all)
	return all
}

func TestTheRealCompiler(t *testing.T) {
	check := compiler(t)

	t.Run("takes every listed GPU, and the header knows it", func(t *testing.T) {
		var args []string
		want := []string{"0 0", "1 0"}
		for _, name := range usable(t, "cuda_arch") {
			args = append(args, "--cuda_arch="+name)
			want = append(want, "2 "+strings.Trim(name, "sm_a")+"0")
		}
		for _, name := range usable(t, "hip_arch") {
			args = append(args, "--hip_arch="+name)
			want = append(want, "3 0x"+strings.TrimPrefix(name, "gfx"))
		}
		slices.Sort(want)
		if got := passesOf(t, check, header+report, args...); !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}

		intel := slices.DeleteFunc(usable(t, "intel_arch"), func(name string) bool { return strings.Contains(name, ".") })
		got := slices.Compact(passesOf(t, check, header+report, "--jit=false", "--intel_arch="+strings.Join(intel, ",")))
		if got = got[2:]; len(got) != len(intel) || !strings.HasPrefix(got[0], "4 ") {
			t.Errorf("%d Intel GPUs give the passes %q", len(intel), got)
		}
	})

	t.Run("takes every listed host CPU", func(t *testing.T) {
		for _, name := range usable(t, "host_arch") {
			if out := check(t, "", steps(t, "--host_arch="+name)[0].Flags...); out != "" {
				t.Errorf("%s: %s", name, out)
			}
		}
	})

	t.Run("compares architectures and families", func(t *testing.T) {
		const source = header + `
#if RULES_SYCL_NVIDIA_ARCH >= RULES_SYCL_ARCH_AMPERE && !RULES_SYCL_IS_AMPERE
#pragma message("after Ampere")
#elif RULES_SYCL_IS_AMPERE || RULES_SYCL_IS_CDNA2 || RULES_SYCL_IS_XE_HPC
#pragma message("member")
#elif RULES_SYCL_AMD_ARCH > RULES_SYCL_ARCH_RDNA4
#pragma message("newer")
#endif
`
		for arg, want := range map[string]string{
			"--cuda_arch=75": "", "--cuda_arch=87": "member", "--cuda_arch=89": "after Ampere", "--cuda_arch=120": "after Ampere",
			"--hip_arch=gfx90a:xnack+": "member", "--hip_arch=gfx90c": "", "--hip_arch=gfx1250": "newer",
			"--hip_arch=gfx9-generic": "", "--hip_arch=gfx9-4-generic": "", "--hip_arch=gfx10-1-generic": "",
			"--hip_arch=gfx10-3-generic": "", "--hip_arch=gfx11-generic": "", "--hip_arch=gfx12-generic": "",
			"--intel_arch=pvc": "member", "--intel_arch=bmg_g21": "", "--cpu_arch=ON": "",
		} {
			flags := append(steps(t, arg, "--jit=false")[1].Flags, "-fsycl-device-only")
			_, got, _ := strings.Cut(check(t, source, flags...), "warning: ")
			if got, _, _ = strings.Cut(got, " ["); got != want {
				t.Errorf("%s: got %q, want %q", arg, got, want)
			}
		}
	})

	// This is the part of <sycl/sycl.hpp> that defines the targets of other passes as 0.
	const sycl = "#include <sycl/ext/oneapi/experimental/device_architecture.hpp>\n"
	t.Run("reads the header the same before and after SYCL's", func(t *testing.T) {
		args := []string{"--cuda_arch=80", "--hip_arch=gfx90a", "--intel_arch=pvc", "--cpu_arch=ON"}
		want := []string{"0 0", "1 0", "2 800", "3 0x90a", "4 1260", "5 0"}
		for _, includes := range []string{header + sycl, sycl + header} {
			source := includes + "#ifndef __SYCL_TARGET_INTEL_GPU_BDW__\n#error the SYCL header has changed\n#endif\n" + report
			if got := passesOf(t, check, source, args...); !slices.Equal(got, want) {
				t.Errorf("%sgot %q, want %q", includes, got, want)
			}
		}
	})
}
