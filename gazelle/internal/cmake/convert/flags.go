package convert

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
	"github.com/rulessycl/rules_sycl/toolchain/private/intelgpu"
)

type flag = cmdline.Flag

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// quote protects a word from Bazel, which expands "$" in flags, macros and arguments, and then splits them as a shell does.
func quote(word string) string {
	if !plainWord.MatchString(word) {
		word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.ReplaceAll(word, "$", "$$")
}

// quoteFlags returns flags as the entries of an attribute, one for each flag with its operand.
func quoteFlags(flags []flag) (entries []string) {
	for _, f := range flags {
		words := f.Words()
		for i := range words {
			words[i] = quote(words[i])
		}
		entries = append(entries, strings.Join(words, " "))
	}
	return entries
}

var (
	// provided matches the flags whose job Bazel or the rules do.
	provided = regexp.MustCompile(`^(-f(no-)?(pic|PIC|pie|PIE|diagnostics-color.*|color-diagnostics|sycl|sycl-rdc|sycl-unnamed-lambda|sycl-max-parallel-link-jobs=.*)|` +
		`-x|-xc|-xc\+\+|-shared|-pipe|--intel|--(gcc-toolchain|cuda-path|rocm-path|rocm-device-lib-path)(=.*)?)$`)
	// unsupported matches the flags that the rules refuse, or that would replace a part of Bazel's toolchain.
	unsupported = regexp.MustCompile(`^(-flto.*|-ipo|-f(no-)?fat-lto-objects|-foffload-lto.*|-fsycl-host-compiler.*|-fsycl-link.*|` +
		`-fopenmp-targets=.*|-fuse-ld=.*|-isysroot|--sysroot.*|-?-target.*|--acpp-.*)$`)
	mklFlag = regexp.MustCompile(`^-qmkl`)
	// deviceFlag matches the flags that are meant for the device link.
	deviceFlag = regexp.MustCompile(`^(-Xs|-X(cuda|device|offload)-|-f(no-)?(sycl|target|offload)-|--(no-)?offload-|--cuda-gpu-arch|-flink-huge-device-code)`)
)

// gccSpelling holds what GCC and Clang call some flags of Intel's compiler. "" stands for their default.
var gccSpelling = map[string]string{
	"-xHost": "-march=native", "-xhost": "-march=native", "-xHOST": "-march=native",
	"-xCORE-AVX2": "-march=haswell", "-xCORE-AVX512": "-march=skylake-avx512",
	"-fp-model=precise": "", "-fp-model precise": "", "-ffp-model=precise": "",
	"-fp-model=fast": "-ffast-math", "-fp-model fast": "-ffast-math", "-ffp-model=fast": "-ffast-math",
	"-qopenmp-simd": "-fopenmp-simd",
}

// forHostCompiler returns a flag as the compiler of Bazel's C++ toolchain takes it, if it does. CMake gave every source
// to the project's compiler, but Bazel gives plain C and C++, and every link, to $CC or gcc.
func (c *converter) forHostCompiler(t *target, f flag, language string) (flag, bool) {
	if spelling, known := gccSpelling[f.String()]; known {
		reason := "In plain C and C++ sources, which Bazel gives to its own compiler, these flags became " + spelling
		if spelling == "-march=native" {
			reason += ". Replace that with a CPU's name before you share a cache or build remotely"
		}
		if spelling != "" {
			c.loseFlag(t, f, reason)
		}
		return flag{Name: spelling}, spelling != ""
	}
	compiler := cmp.Or(os.Getenv("CC"), "gcc")
	key := language + " " + f.String()
	if _, asked := c.accepted[key]; !asked {
		c.accepted[key] = accepts(compiler, f, language)
	}
	if !c.accepted[key] {
		c.loseFlag(t, f, "These flags were left out of plain C and C++ sources and of links, because "+compiler+", which Bazel uses for those, does not take them. "+
			"If one matters, add that compiler's own flag to the rules' copts or linkopts")
	}
	return f, c.accepted[key]
}

// accepts asks a compiler whether it takes a flag. If it cannot be asked, the flag stays, and the build will tell.
func accepts(compiler string, f flag, language string) bool {
	dir, err := os.MkdirTemp("", "import-cmake")
	if err != nil {
		return true
	}
	defer os.RemoveAll(dir)
	name := "empty.c"
	if language == "CXX" {
		name = "empty.cc"
	}
	if os.WriteFile(filepath.Join(dir, name), []byte("int x;\n"), 0o666) != nil {
		return true
	}
	cmd := exec.Command(compiler, append(f.Words(), "-fsyntax-only", name)...)
	cmd.Dir = dir
	return cmd.Run() == nil || cmd.ProcessState == nil
}

// deviceFlags takes the choice of devices out of a command's flags, for .bazelrc.
// In the other flags for a device's back end it names that device, as the build may later have several.
func (c *converter) deviceFlags(flags []flag) (rest []flag) {
	only := "spir64"
	for _, f := range flags {
		if list, ok := strings.CutPrefix(f.Name, "-fsycl-targets="); ok {
			only = list
		}
	}
	for _, f := range flags {
		name, value, _ := strings.Cut(f.Name, "=")
		if !deviceFlag.MatchString(name) {
			rest = append(rest, f)
			continue
		}
		if name == "--offload-arch" && intelgpu.Setting(value) != "" {
			f = flag{Name: "-Xs", Operand: "-device " + value}
		}
		f.Operand = c.nameIntelDevices(f.Operand)
		switch {
		case c.devices.Read(f):
		case name == "-fsycl-targets" || strings.Contains(f.String(), "--offload-arch") || strings.Contains(f.String(), "--cuda-gpu-arch"):
			c.noteLoss("These flags were left out, because they name a device that the rules do not know, or do more than name one. "+
				"Choose the devices in .bazelrc, as with --@rules_sycl//sycl:cuda_arch=sm_80", f.String())
		case (f.Name == "-Xs" || f.Name == "-Xsycl-target-backend") && !strings.Contains(only, ","):
			rest = append(rest, flag{Name: "-Xsycl-target-backend=" + only, Operand: f.Operand})
		default:
			rest = append(rest, f)
		}
	}
	return rest
}

var oclocDevices = regexp.MustCompile(`-device\s+\S+`)

// nameIntelDevices names the devices in the options for ocloc, Intel's GPU compiler, as the setting intel_arch does.
func (c *converter) nameIntelDevices(options string) string {
	return oclocDevices.ReplaceAllStringFunc(options, func(option string) string {
		var names []string
		for device := range strings.SplitSeq(strings.Fields(option)[1], ",") {
			if name := intelgpu.Setting(device); name != "" {
				names = append(names, name)
			} else {
				c.noteLoss("These Intel GPUs have no name among the rules' architectures, so they will compile the kernels when a program starts. "+
					"To compile ahead of time, give the name or IP version of each to --@rules_sycl//sycl:intel_arch", device)
			}
		}
		if names == nil {
			return ""
		}
		return "-device " + strings.Join(names, ",")
	})
}
