package check

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/kernels"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/link"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/merge"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pass"
)

// What the images of sycl/private/dpcpp/fixture.cpp must have, whoever builds them.
var expected = []string{"kernel _ZTS5Named", "kernel _ZTSZL8launcher", "SYCL/specialization constants", "SYCL/device globals", "aspects="}

// Compiler is the verb check-compiler. It builds a small program for one device target with the stock driver and with
// the builder's own verbs, and fails unless the images agree. Precompiled headers have their own check, in pass.Precompile.
func Compiler(args []string) error {
	l := &link.Linker{}
	var fixture string
	f := l.Declare("check-compiler", "an empty file, written if the check passes")
	f.Text(&fixture, "source", "the program")
	f.Text(&l.Target, "target", "the name of the device target")
	f.List(&l.ToolDirs, "tool-dir", "a directory to search for ocloc")
	return l.Do(f, args, func() error {
		if err := compare(l, fixture); err != nil {
			version, _ := l.Capture(l.Driver("--version"))
			version, _, _ = strings.Cut(version, "\n")
			path, _ := filepath.EvalSymlinks(l.Path)
			return fmt.Errorf("this SYCL compiler failed the compiler check for %s, so programs that it builds could be wrong.\n"+
				"  compiler: %s, at %s\n  flags: %s\n  fault: %w\n"+
				"To build with a tested compiler, add sycl.conda(version = \"2025.3.2\") to MODULE.bazel. "+
				"\"A failing compiler check\" in docs/troubleshooting.md of rules_sycl has other ways, and says whom to tell",
				l.Target, version, path, strings.Join(l.Flags, " "), err)
		}
		return action.WriteFile(l.Output, "")
	})
}

func compare(l *link.Linker, fixture string) error {
	object := l.Temp("stock.o")
	// The rules keep all of an NVIDIA kernel's arguments; see plan/changes.go.
	l.Flags = append(l.Flags, "-fno-sycl-dead-args-optimization")
	if err := l.Run(l.Driver("-c", fixture, "-o", object)); err != nil {
		return fmt.Errorf("the compiler by itself does not compile %s, so its installation may be broken: %w", fixture, err)
	}
	stock, err := l.LinkStockObject(object)
	if err != nil {
		return fmt.Errorf("the compiler by itself does not link %s, so its installation may be broken:\n%s%w", fixture, stock.Messages, err)
	}
	ours, err := buildWithVerbs(l, fixture)
	if err != nil {
		return err
	}
	want, got := describe(stock.Images), describe(ours)
	for _, fact := range expected {
		if !strings.Contains(strings.Join(want, "\n"), fact) {
			return fmt.Errorf("the compiler by itself leaves %q out of the images of %s, which needs it, so its installation may be broken", fact, fixture)
		}
	}
	for i := range max(len(want), len(got)) {
		if i >= min(len(want), len(got)) || want[i] != got[i] {
			return fmt.Errorf("the device code differs: the compiler by itself gives %q, and rules_sycl gives %q", want[i:min(i+1, len(want))], got[i:min(i+1, len(got))])
		}
	}
	return nil
}

// buildWithVerbs takes the fixture through each action of a library.
func buildWithVerbs(l *link.Linker, fixture string) (*merge.Images, error) {
	bitcode, images := l.Temp("ours.bc"), l.Temp(l.Target+".images")
	forPasses := []string{"-source", fixture, "-header", l.Temp("header.h"), "-footer", l.Temp("footer.h"), "-unused", l.Temp("unused"), "-report", l.Temp("report")}
	forLink := []string{"-target", l.Target, "-input", bitcode, "-output", images}
	for _, dir := range l.ToolDirs {
		forLink = append(forLink, "-tool-dir", dir)
	}
	for _, step := range []struct {
		name string
		verb func([]string) error
		args []string
	}{
		{"device pass", pass.Device, append([]string{"-target", l.Target, "-output", bitcode}, forPasses...)},
		{"host pass", pass.Host, append([]string{"-claims", l.Temp("claims"), "-output", l.Temp("host.o")}, forPasses...)},
		{"device link", link.Device, forLink},
		{"packing of the images into an object", link.Wrap, []string{"-input", images, "-claims", l.Temp("claims.a"), "-output", l.Temp("wrapped.o")}},
	} {
		if err := step.verb(slices.Concat([]string{"-compiler", l.Path, "-root", l.Root, "-label", "the fixture"}, step.args, []string{"--"}, l.Flags)); err != nil {
			return nil, fmt.Errorf("the %s fails: %w", step.name, err)
		}
	}
	loaded, err := merge.Load(images)
	if err == nil && loaded == nil {
		err = errors.New("the device link gives no image")
	}
	return loaded, err
}

// describe lists each kernel with the properties of its image, under the names that the compiler gave.
func describe(images *merge.Images) (facts []string) {
	for _, module := range images.Modules {
		var pairs []string
		for _, name := range module.Symbols {
			pairs = append(pairs, name, kernels.Kernel{Name: name}.Untagged())
		}
		untagged := strings.NewReplacer(pairs...)
		for _, name := range module.Symbols {
			for line := range strings.Lines(module.Properties) {
				facts = append(facts, untagged.Replace("kernel "+name+": "+strings.TrimSpace(line)))
			}
		}
	}
	slices.Sort(facts)
	return append(facts, images.Flags...)
}
