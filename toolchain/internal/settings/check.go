package settings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/catalogue"
)

// FirstICPX separates the versions of Intel's compiler, which are years, from
// those of intel/llvm, of which the catalogue knows nothing.
const FirstICPX = "2020"

// checkVersions refuses a target that the toolkit or the compiler lacks.
func checkVersions(setting string, t Target, env Environment) error {
	d := t.device()
	if err := checkRange(setting, t.Name, "CUDA", d.CUDA, env.CUDAVersion); err != nil {
		return err
	}
	return checkCompiler(setting, t.Name, d.ICPX, env)
}

func checkCompiler(setting, name string, r catalogue.Range, env Environment) error {
	if older(env.CompilerVersion, FirstICPX) {
		return nil
	}
	return checkRange(setting, name, "icpx", r, env.CompilerVersion)
}

func checkRange(setting, name, tool string, r catalogue.Range, version string) error {
	if older(version, r.Since) {
		return complain("too_old", setting, name, tool, r.Since, version)
	}
	if removed(r, version) {
		return complain("too_new", setting, name, tool, r.Before, version, tool)
	}
	return nil
}

func removed(r catalogue.Range, version string) bool {
	return r.Before != "" && numbers(version) != nil && !older(version, r.Before)
}

// older reports whether both versions are known and a comes before b.
func older(a, b string) bool {
	x, y := numbers(a), numbers(b)
	return x != nil && y != nil && slices.Compare(x, y) < 0
}

// numbers returns a version's major and minor number, or nil if it has none.
func numbers(version string) []uint64 {
	parts := strings.Split(version+".0", ".")
	major, err1 := strconv.ParseUint(parts[0], 10, 64)
	minor, err2 := strconv.ParseUint(parts[1], 10, 64)
	if err1 != nil || err2 != nil {
		return nil
	}
	return []uint64{major, minor}
}

// checkPair refuses two targets between which the SYCL runtime cannot choose.
func checkPair(setting string, a, b Target) error {
	switch {
	case a.Backend != b.Backend:
	case a.Backend == catalogue.CPU:
		return complain("two_cpus", a.Arch, b.Arch)
	case a.Backend == catalogue.AMD && a.processor() == b.processor():
		return complain("two_modes", setting, a.Name, b.Name, a.processor())
	case a.Backend == catalogue.AMD && a.hasModes() && b.hasModes():
		return complain("two_with_modes", setting, a.Name, b.Name, a.processor())
	case a.Backend == catalogue.Intel && a.Alias() == "":
		return complain("unnamed_intel", a.Name, b.Name)
	}
	return nil
}
