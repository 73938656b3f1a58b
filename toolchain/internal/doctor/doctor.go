// Package doctor finds out why a SYCL program does not build or run on this machine.
// It is the work behind "syclconfig doctor". Examine asks Bazel for the toolchain (toolchain.go),
// and the SYCL runtime and the system for the devices (machine.go). It then reads the program's
// images (program.go), and predicts which code each device would run (choose.go).
package doctor

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/workspace"
)

// A Report is all that an examination found.
type Report struct {
	// Toolchain is nil outside a workspace, or if it does not resolve.
	Toolchain *Toolchain `json:"toolchain"`
	// Runtime is the directory of the libsycl that the program loads, if there is one.
	Runtime string `json:"runtime,omitempty"`
	// RuntimeAsked is false if the devices are only those that the operating system knows.
	RuntimeAsked bool      `json:"runtime_asked"`
	Adapters     []Adapter `json:"adapters"`
	Devices      []Device  `json:"devices"`
	// Program is nil if none was given.
	Program  *Program  `json:"program"`
	Problems []Problem `json:"problems"`
}

// Severities of a problem.
const (
	Error   = "error"   // nothing builds, or nothing runs
	Warning = "warning" // some device goes unused, or runs worse code than it could
)

// A Problem is something that is wrong, with what to do about it.
type Problem struct {
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Fix      string `json:"fix"`
}

// Examine looks at the workspace's toolchain, this machine and a program. The
// workspace may be nil and the program empty.
func Examine(ctx context.Context, w *workspace.Workspace, program string) (*Report, error) {
	r := &Report{Adapters: []Adapter{}, Devices: []Device{}, Problems: []Problem{}}
	var err error
	// First, as a wrong name should not have to wait for Bazel.
	if program != "" {
		if r.Program, err = readProgram(ctx, program); err != nil {
			return nil, err
		}
	}
	if w != nil {
		if r.Toolchain, err = describe(ctx, w); errors.As(err, new(unresolved)) {
			r.add(Error, "Bazel cannot build with this SYCL toolchain and these settings:\n"+err.Error(),
				"Do as that message says. If it does not say, check the rules_sycl lines in MODULE.bazel and .bazelrc.")
		} else if err != nil {
			return nil, err
		} else {
			r.checkToolchain(ctx)
		}
	}
	m := probeMachine(ctx, r.runtime())
	r.checkMachine(m)
	if r.Program != nil {
		r.checkProgram(m.cpuFlags)
	} else if r.Toolchain != nil {
		r.checkConfiguration(m.cpuFlags)
	}
	return r, ctx.Err()
}

// runtime returns the program's runtime, or else the toolchain's, or else the one on PATH.
func (r *Report) runtime() syclRuntime {
	switch {
	case r.Program != nil && r.Program.libsycl != "":
		return runtimeOf(r.Program.libsycl)
	case r.Toolchain != nil:
		return syclRuntime{syclLs: firstProgram(filepath.Join(r.Toolchain.Compiler.Root, "bin/sycl-ls")), env: r.Toolchain.runtimeEnv}
	}
	return syclRuntime{syclLs: firstProgram("sycl-ls")}
}

// Healthy reports whether none of the problems is an error.
func (r *Report) Healthy() bool {
	return !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Severity == Error })
}

func (r *Report) add(severity, message, fix string) {
	if p := (Problem{severity, message, fix}); !slices.Contains(r.Problems, p) {
		r.Problems = append(r.Problems, p)
	}
}

var bazelChatter = regexp.MustCompile(`^(\[\d|Use --sandbox_debug|Computing|Loading|Analyzing|Starting local|INFO|DEBUG|WARNING|FAILED|Use --verbose|ERROR: Build did NOT|\s+currently loading|\s*$)`)

// bazelErrors returns Bazel's output without its progress messages.
func bazelErrors(stderr string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(stderr, "\n"), bazelChatter.MatchString), "\n")
}

// settingFlag returns the Bazel flag that gives a setting a value.
func settingFlag(setting, value string) string {
	return fmt.Sprintf("--@rules_sycl//sycl:%s=%s", setting, value)
}
