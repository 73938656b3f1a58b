// Package link turns the bitcode of device passes into the object that registers it with the SYCL runtime.
//
// The verbs source-link and device-link make images, which are code that a device can run, for one target. The
// verb wrap then merges the images of all targets and wraps them in a host object.
// DPC++ has two ways to drive a device link; bundler.go and packager.go each know one.
package link

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitcode"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/claims"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/merge"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/prebuilt"
)

const (
	splitFlag  = "-fsycl-device-code-split="
	claimsFile = "claims" // in the directory of a device link
)

// A Linker makes the images of one device target.
type Linker struct {
	action.Action
	Target        string
	ToolDirs      []string
	own, callable []string
	linked        []string // for each of own, the directory of its source-link
	runtime       string
}

func (l *Linker) declare(verb, output string) action.Flags {
	f := l.Declare(verb, output)
	f.Text(&l.Target, "target", "the name of the device target")
	f.List(&l.own, "input", "bitcode to link whole")
	f.List(&l.callable, "rdc", "bitcode of dependencies, from which to take what the inputs call")
	f.List(&l.ToolDirs, "tool-dir", "a directory to search for ocloc")
	f.Text(&l.runtime, "runtime", "the SYCL library that the rules link, such as libsycl.so.8")
	return f
}

// Device is the verb device-link. It writes a directory of images, if there are any to register, and claims.
func Device(args []string) error {
	l := &Linker{}
	f := l.declare("device-link", "a directory for the images")
	f.List(&l.linked, "linked", "what the verb source-link made of each input")
	return l.Do(f, args, func() error {
		made := claims.Set{}
		images, err := l.link(made)
		if err := cmp.Or(err, os.MkdirAll(l.Output, 0o777)); err != nil {
			return err
		}
		if images != nil {
			err = cmp.Or(l.checkRuntime(), images.Save(l.Output))
		}
		return errors.Join(err, action.Save(filepath.Join(l.Output, claimsFile), made))
	})
}

// link returns the images of the inputs, or nil. It adds what they assume about the rest of the program to made.
func (l *Linker) link(made claims.Set) (*merge.Images, error) {
	if err := l.Unusable(); err != nil {
		return nil, err
	}
	symbols := map[string][]bitcode.Symbol{}
	for _, path := range slices.Concat(l.own, l.callable) {
		var err error
		if symbols[path], err = bitcode.ReadFile(path); err != nil {
			return nil, err
		}
	}
	for _, path := range l.own {
		for _, s := range symbols[path] {
			if s.Defined && s.Linkage == bitcode.Strong && !s.Kernel && !isReserved(s) {
				made[claims.Weak(s.Name)] = "strong"
			}
		}
	}
	alone, rest, err := l.takeLinkedSources(symbols)
	if err != nil {
		return nil, err
	}
	m, err := l.linkModule(rest, symbols, made)
	if err != nil || m.path == "" {
		return merge.Links(alone), err
	}
	images, err := l.makeImages(m)
	if err != nil {
		return nil, err
	}
	return merge.Links(append(alone, images)), nil
}

func (l *Linker) makeImages(m *module) (*merge.Images, error) {
	// Images are compressed when they are wrapped; before that they must be readable for merging.
	l.Flags = plan.Job(l.Flags).Without("--offload-compress")
	result, err := l.linkBitcode(m.path)
	if err != nil && slices.ContainsFunc(m.symbols, isScoped) && plan.Job(l.Flags).Joined(splitFlag) == "" {
		// The default gives each source an image. Kernels that share a scoped global need one.
		l.Flags = append(l.Flags, splitFlag+"off")
		result, err = l.linkBitcode(m.path)
	}
	if err := l.refuseUndefined(m.undefinedIn(result.modules)); err != nil {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot link the device code of %s for %s:\n%s%w", l.Label, l.Target, result.Messages, err)
	}
	os.Stderr.WriteString(worthShowing(result.Messages))
	merge.EndSetNames(result.Images.Modules)
	// The runtime takes the first image that lists a scoped global for the one that uses it.
	result.Images.ForgetGlobals(m.unused)
	return result.Images, l.checkArchitecture(result.Images)
}

// checkRuntime fails if with these flags the stock driver would link another SYCL library than the rules do.
func (l *Linker) checkRuntime() error {
	jobs, messages, err := l.Jobs("-x", "c++", os.DevNull)
	if err != nil {
		return fmt.Errorf("%scannot link the device code of %s with its flags: %w", messages, l.Label, err)
	}
	for _, flag := range slices.Concat(jobs...) {
		name, isLibrary := strings.CutPrefix(flag, "-l")
		if isLibrary && strings.HasPrefix(name, "sycl") && !strings.Contains(name, "devicelib") && l.runtime != "" && !strings.HasPrefix(l.runtime, "lib"+name+".so") {
			return fmt.Errorf("with the flags of %s the compiler would link lib%s, and the rules link %s. "+
				"Put -fpreview-breaking-changes in the cxxopts of the target, or give it to the whole build with --@rules_sycl//sycl:copt", l.Label, name, l.runtime)
		}
	}
	return nil
}

// checkArchitecture fails if NVIDIA's or AMD's images say that they hold code for another architecture than the target.
func (l *Linker) checkArchitecture(images *merge.Images) error {
	want, _, _ := strings.Cut(l.Target, ":")
	for _, module := range images.Modules {
		for _, got := range (prebuilt.Part{Data: module.Code}).Architectures() {
			if !strings.HasPrefix(want, got) {
				return fmt.Errorf("the compiler was asked for the %s code of %s, and made code for %s; please report that, with the version of the compiler", l.Target, l.Label, got)
			}
		}
	}
	return nil
}
