package compdb

import (
	"regexp"
	"slices"

	"github.com/rulessycl/rules_sycl/toolchain/internal/workspace"
)

var (
	// Flags that name the input or an output, that start device compiles, or
	// that some clangd does not know.
	dropped          = regexp.MustCompile(`^(-MD|-MMD|-frandom-seed=.*|-fno-canonical-system-headers|--intel|-no-intel-lib|-fp-model=.*|-f(no-)?sycl(-.*)?|--(acpp|cuda|rocm)-.*|--?offload-.*|-Xarch_host)$`)
	droppedWithValue = regexp.MustCompile(`^(-c|-o|-MF|-Xarch_device|-Xsycl-target-.*)$`)

	// The value of these is never a path, whatever it looks like.
	textFlags = []string{"-D", "-U"}
	// bazelPath matches a path that Bazel made, alone or joined to its flag.
	bazelPath = regexp.MustCompile(`^(-I|-F|-B|-i[a-z]+|-[-a-z]+=)?((?:external|bazel-out)/.*)$`)
)

// editorFlags turns an action's flags into ones that clangd takes, from the workspace's root.
func editorFlags(flags []string, paths workspace.Paths) []string {
	var kept []string
	for i := 0; i < len(flags); i++ {
		switch flag := flags[i]; {
		case dropped.MatchString(flag):
		case droppedWithValue.MatchString(flag):
			i++
		case slices.Contains(textFlags, flag) && i+1 < len(flags):
			kept = append(kept, flag, flags[i+1])
			i++
		case flag == "-Xclang" && i+1 < len(flags):
			kept = append(kept, flag, withAbsolutePath(flags[i+1], paths))
			i++
		default:
			kept = append(kept, withAbsolutePath(flag, paths))
		}
	}
	return kept
}

func withAbsolutePath(flag string, paths workspace.Paths) string {
	if match := bazelPath.FindStringSubmatch(flag); match != nil {
		return match[1] + paths.Abs(match[2])
	}
	return flag
}
