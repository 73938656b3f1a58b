package pass

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/claims"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/kernels"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// writeClaims writes what a host object assumes about the rest of the program. footer is the flags that gave it its footer.
func (p *pass) writeClaims(path string, launched []kernels.Kernel, object []byte, footer []string) error {
	made := claims.Set{}
	source, err := os.ReadFile(p.source)
	if err != nil {
		return err
	}
	for _, kernel := range launched {
		if kernel.IsTagged() {
			made[claims.Kernel(kernel.Name)] = fmt.Sprint(p.fileID())
		} else if !kernel.IsNamedAfterFunction() { // the linker itself allows one function of a name
			if body := p.bodyOf(kernel, string(source)); body != "" {
				made[claims.Kernel(kernel.Name)] = fmt.Sprint(action.Hash(kernel.Arguments + body))
			}
		}
	}
	// The optimizer erases the names that tell which globals are copied, so a source that copies any is compiled once more without it.
	if bytes.Contains(object, []byte("DeviceGlobal")) && !copiesScopedGlobal(object) && !slices.Contains(p.Options, "-O0") {
		if object, err = p.unoptimized(func(job plan.Job) plan.Job { return p.withIntegrationHeader(job).With(footer...).With("-O0") }); err != nil {
			return err
		}
	}
	if copiesScopedGlobal(object) {
		made[claims.HostCopy+p.source] = ""
	}
	return action.Save(path, made)
}

// copiesScopedGlobal reports whether an object instantiates a copy to or from a global with device_image_scope.
func copiesScopedGlobal(object []byte) bool {
	if !bytes.Contains(object, []byte("DeviceGlobal")) {
		return false
	}
	for name := range bytes.SplitSeq(object, []byte{0}) {
		if bytes.Contains(name, []byte("6memcpyI")) && bytes.Contains(name, []byte("22device_image_scope_key")) {
			return true
		}
	}
	return false
}

// bodyOf identifies a kernel's code: by its place in a header, or else by its text and the macros in it, since two sources
// may hold copies of one kernel. It returns "" if the source has no lambda or class there, as for an explicit instantiation.
func (p *pass) bodyOf(kernel kernels.Kernel, source string) string {
	line, _ := strconv.Atoi(kernel.Line)
	column, _ := strconv.Atoi(kernel.Column)
	lines := strings.SplitAfterN(source, "\n", max(line, 1))
	if kernel.File != filepath.Base(p.source) || len(lines) != line || column < 1 || column > len(lines[line-1]) {
		return kernel.File + ":" + kernel.Line
	}
	before, body, depth := lines[line-1][:column-1], lines[line-1][column-1:], 0
	head, _, _ := strings.Cut(body, "{")
	isClass := (strings.Contains(before, "struct") || strings.Contains(before, "class")) && !strings.Contains(head, ";")
	if body[0] != '[' && !isClass {
		return ""
	}
	for i, c := range body {
		if c == '{' {
			depth++
		} else if c == '}' && depth > 0 {
			if depth--; depth == 0 {
				body = body[:i]
				break
			}
		}
	}
	for _, flag := range p.Flags {
		if name, _, _ := strings.Cut(flag, "="); strings.HasPrefix(name, "-D") && strings.Contains(body, name[2:]) {
			body += flag
		}
	}
	return strings.Join(strings.Fields(body), "")
}
