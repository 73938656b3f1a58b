package compiledb

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
)

var (
	// provided matches the flags whose job Bazel or the rules do, and those
	// that only choose diagnostics.
	provided = regexp.MustCompile(`^(-c|-pipe|-shared|-M.*|-g.*|-O.*|-W.*|-pedantic.*|-[Ll].*|-f(no-)?(pic|PIC|pie|PIE|diagnostics-.*|color-.*)|` +
		`-f(no-)?sycl(-rdc)?|-fsycl-unnamed-lambda|--(sysroot|gcc-toolchain|cuda-path|rocm-path|rocm-device-lib-path)(=.*)?|-qmkl.*)$`)
	// portable matches the flags that GCC and Clang both know.
	portable = regexp.MustCompile(`^(--?std=.*|-w|-W(all|extra|pedantic|shadow|no-[^=]*)|-pthread|-fvisibility.*|-ffp-contract=(on|off|fast)|-ftemplate-depth.*|` +
		`-f(no-)?(wrapv|exceptions|rtti|strict-aliasing|strict-overflow|fast-math|math-errno|finite-math-only|unsafe-math-optimizations|(un)?signed-char|` +
		`unroll-loops|permissive|common|delete-null-pointer-checks|omit-frame-pointer|stack-protector.*|openmp-simd|builtin|short-enums|ms-extensions)|` +
		`-m(arch|tune|cpu)=.*|-m(no-)?(avx.*|sse.*|ssse3|fma|f16c|bmi2?|popcnt|lzcnt|cx16|aes|pclmul|rtm))$`)
	// forSYCL matches the further flags that a SYCL compiler gets as they are.
	forSYCL = regexp.MustCompile(`^(-f.*|-sycl-std=.*)$`)
	// changesLink matches those among them that need more than a compiler flag.
	changesLink = regexp.MustCompile(`^-f(no-)?(lto|profile|coverage|test-coverage|sanitize|use-ld|openmp|sycl-(link|host-compiler|max-parallel))`)

	// wrapper matches the words that may stand before the compiler, as in "env A=1 ccache icpx".
	wrapper = regexp.MustCompile(`^(s?ccache|distcc|icecc|env)$|=`)
)

// features gives the feature of the rules that stands for a SYCL compiler's flag.
var features = map[string]string{
	"-ffast-math":                         "fast_math",
	"-fp-model=fast":                      "fast_math",
	"-ffp-model=fast":                     "fast_math",
	"-fsycl-device-code-split=off":        "device_code_split_off",
	"-fsycl-device-code-split=per_kernel": "device_code_split_per_kernel",
	"-fsycl-device-code-split=per_source": "device_code_split_per_source",
	"--offload-compress":                  "compress_images",
}

// readArguments fills in a command, and returns the operand of -o.
func (l *loader) readArguments(c *Command, args []string) (output string, err error) {
	for len(args) > 1 && wrapper.MatchString(filepath.Base(args[0])) {
		args = args[1:]
	}
	driver := filepath.Base(args[0])
	c.SYCL = cmdline.IsSYCL(driver, args)
	isCxx := c.SYCL || strings.Contains(driver, "++") || strings.HasSuffix(driver, "px")
	// Bazel gives every .c file to the C++ toolchain, which knows only portable flags.
	c.SYCL = c.SYCL && !strings.HasSuffix(c.Source, ".c")
	args, precompiled, err := cmdline.CutPrecompiled(c.Dir, args[1:])
	if err != nil {
		c.Dropped = append(c.Dropped, "CMake's precompiled header, which is missing,")
	}
	for _, header := range precompiled {
		l.addForced(c, header)
	}
	var system, late []string
	flags := cmdline.Parse(args)
	if last := len(flags) - 1; last >= 0 && flags[last].LacksOperand() {
		return "", fmt.Errorf("its command ends with %s, which needs an argument", flags[last].Name)
	}
	for _, f := range flags {
		switch flag, value := f.Name, f.Operand; flag {
		case "-I":
			c.Roots = l.addRoot(c, c.Roots, value)
		case "-isystem":
			system = l.addRoot(c, system, value)
		case "-idirafter":
			late = l.addRoot(c, late, value)
		case "-iquote":
			c.QuoteRoots = l.addRoot(c, c.QuoteRoots, value)
		case "-include", "-imacros":
			l.addForced(c, value)
		case "-D", "-U":
			name, _, _ := strings.Cut(value, "=")
			c.Defines = slices.DeleteFunc(c.Defines, func(d string) bool { return d == name || strings.HasPrefix(d, name+"=") })
			c.Flags = slices.DeleteFunc(c.Flags, func(f string) bool { return f == "-U"+name })
			if flag == "-U" {
				c.Flags = append(c.Flags, flag+name)
			} else {
				c.Defines = append(c.Defines, l.withoutRoot(value))
			}
		case "-o":
			output = value
		case "-x", "-xc", "-xc++":
			isCxx = flag+value == "-xc++"
		case "-fp-model":
			l.readFlag(c, cmdline.Flag{Name: flag + "=" + value})
		default:
			l.readFlag(c, f)
		}
	}
	c.Roots = slices.Concat(c.Roots, system, late)
	if isCxx && strings.HasSuffix(c.Source, ".c") {
		c.addFlag("-xc++")
	}
	if c.OpenMP && !c.SYCL {
		c.addFlag("-fopenmp") // A sycl_* rule gets the flag from its dependency on OpenMP.
	}
	return output, nil
}

// readFlag sorts a flag that is no macro or include directory: it becomes a setting
// or a feature, is kept, is not needed, or is added to Dropped.
func (l *loader) readFlag(c *Command, f cmdline.Flag) {
	switch flag := f.Name; {
	case !strings.HasPrefix(flag, "-") || flag == "-include-pch" || l.devices.Read(f):
	case flag == "-O1" || flag == "-O2" || flag == "-O3" || flag == "-Os":
		l.optimization = flag
	case f.IsOpenMP():
		c.OpenMP = true
	case c.SYCL && features[flag] != "":
		if !slices.Contains(c.Features, features[flag]) {
			c.Features = append(c.Features, features[flag])
		}
	case portable.MatchString(flag):
		c.addFlag(flag)
	case provided.MatchString(flag):
	case c.SYCL && forSYCL.MatchString(flag) && !changesLink.MatchString(flag) && !strings.Contains(flag, "/"):
		c.addFlag(flag)
	default:
		c.Dropped = append(c.Dropped, f.String())
	}
}

// addFlag keeps only the last of a repeated flag, which is the one that counts.
func (c *Command) addFlag(flag string) {
	c.Flags = append(slices.DeleteFunc(c.Flags, func(f string) bool { return f == flag }), flag)
}

func (l *loader) addRoot(c *Command, roots []string, value string) []string {
	dir := cmdline.Absolute(c.Dir, value)
	rel, inside := l.relative(dir)
	if !inside {
		c.ForeignRoots = append(c.ForeignRoots, dir)
	} else if l.inBuildDir(rel); !slices.Contains(roots, rel) {
		roots = append(roots, rel)
	}
	return roots
}

// addForced notes the header of an -include. One that is not in the compiler's
// directory is found on the include path.
func (l *loader) addForced(c *Command, value string) {
	file := cmdline.Absolute(c.Dir, value)
	_, err := os.Stat(file)
	switch dir, inside := l.relative(filepath.Dir(file)); {
	case err == nil && !inside, err != nil && filepath.IsAbs(value):
		c.Dropped = append(c.Dropped, "-include "+value)
	case err == nil:
		c.Forced = append(c.Forced, filepath.ToSlash(filepath.Join(dir, filepath.Base(file))))
	default:
		c.Forced = append(c.Forced, value)
	}
}

// withoutRoot makes the paths into the workspace that a macro holds relative.
// Tests, and programs under "bazel run", start at the workspace's root.
func (l *loader) withoutRoot(define string) string {
	if !strings.Contains(define, l.root) {
		return define
	}
	define = strings.ReplaceAll(define, l.root+"/", "./")
	return regexp.MustCompile(regexp.QuoteMeta(l.root)+`("|$)`).ReplaceAllString(define, ".$1")
}
