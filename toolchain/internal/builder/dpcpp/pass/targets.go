package pass

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/action"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/pch"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// The stock driver tells its passes about the whole list of device targets: the host gets each
// target's __SYCL_TARGET_ macro, and all get the macros behind sycl::all_devices_have and sycl::any_device_has.
// Giving those to every pass would make a new architecture recompile everything. So TargetMacros
// finds the files of a library that could test them, and a pass gets them only if the preprocessor opens such a file.

// targetMacros is what the verb target-macros writes.
type targetMacros struct {
	Macros     plan.Job
	ForHost    []string // the files that make a host pass need the macros
	ForDevices []string // the same for a device pass, which has its own target's macro anyway
}

// commandLine stands for a file that is always open.
const commandLine = "the command line"

// testsTargets reports whether a text could test the macros in a host pass, and in a device pass.
func testsTargets(text []byte) (onHost, onDevices bool) {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	aspects := has(plan.AllHaveMacros) || has(plan.AnyHasMacros) || has("all_devices_have") || has("any_device_has")
	return aspects || has(plan.TargetMacros) || has("if_architecture_is"), aspects
}

// definesThem reports whether a file is SYCL's or the rules' own. Those name the macros only to offer them to others.
func definesThem(root, path string) bool {
	return strings.HasPrefix(path, root+"/include/sycl/") || strings.HasSuffix(path, "rules_sycl/arch.hpp")
}

// TargetMacros is the verb target-macros. For most libraries its output is empty, whatever the targets are.
func TargetMacros(args []string) error {
	a := &action.Action{}
	var files, targetFlags []string
	f := a.Declare("target-macros", "the macros, and the files that could test them")
	f.List(&files, "declared", "a source or header of the library or its dependencies")
	f.List(&files, "readable", "another file that its sources may include")
	f.List(&targetFlags, "target-flag", "a flag that names all device targets to the driver")
	return a.Do(f, args, func() error {
		var found targetMacros
		for _, path := range append(files, commandLine) {
			var text []byte
			if path == commandLine {
				text = []byte(strings.Join(a.Flags, " "))
			} else if !definesThem(a.Root, path) {
				text, _ = os.ReadFile(path) // a directory has no text, and a pass reports a missing file that it needs
			}
			onHost, onDevices := testsTargets(text)
			if onHost {
				found.ForHost = append(found.ForHost, path)
			}
			if onDevices {
				found.ForDevices = append(found.ForDevices, path)
			}
		}
		if found.ForHost == nil {
			return action.Save(a.Output, found)
		}
		a.Flags = targetFlags
		jobs, messages, err := a.Jobs("-nogpulib", "-fno-sycl-libspirv", "-c", "-x", "c++", os.DevNull)
		host := slices.IndexFunc(jobs, plan.Job.IsHostPass)
		if host < 0 {
			return fmt.Errorf("%sthe compiler does not accept the architectures of %s together (%v). Build for fewer of them at once", messages, a.Label, err)
		}
		found.Macros = jobs[host].Only("-D"+plan.TargetMacros, "-D"+plan.AllHaveMacros, "-D"+plan.AnyHasMacros)
		return action.Save(a.Output, found)
	})
}

// addTargetMacros gives the pass the stock driver's macros if it opens a file that could test them.
// It then refuses the precompiled header, which was made without them.
func (p *pass) addTargetMacros() error {
	var found targetMacros
	err := action.Load(p.targetMacros, &found)
	testers, macros := found.ForHost, found.Macros
	if p.target != "" {
		testers, macros = found.ForDevices, macros.Without("-D"+plan.TargetMacros)
	}
	if err != nil || testers == nil {
		return err
	}
	options, depfile := p.Options.Without(plan.AnyAspectDefine).With(macros...), p.Temp("targets.deps")
	tester := "the source"
	// If the preprocessor fails, the pass says why, and should do so with the real macros.
	if _, err := p.Capture(options.WithDepfile(depfile).With("-Eonly", "-w", "-x", "c++", p.source)); err == nil {
		opened, err := plan.ReadDepfile(depfile)
		if err != nil {
			return err
		}
		used, _ := p.identify(opened)
		i := slices.IndexFunc(testers, func(path string) bool { return used[path] || path == commandLine })
		if i < 0 {
			return nil
		}
		tester = testers[i]
	}
	p.Options, p.hasTargetMacros = options, true
	if !slices.Equal(macros, plan.Job{plan.AnyAspectDefine}) {
		p.refusal = &pch.Refusal{Reason: tester + " may test which device targets the build has", Remedy: "Include that file only in the sources that need it."}
	}
	return nil
}

// checkUndeclaredTesters fails if the pass lacks the macros and has read a file that could test them and that TargetMacros did not see.
func (p *pass) checkUndeclaredTesters(undeclared []string) error {
	for _, path := range undeclared {
		if p.hasTargetMacros || definesThem(p.Root, path) || strings.Contains(path, "/c++/") || strings.HasPrefix(path, p.TempDir) {
			continue
		}
		text, _ := os.ReadFile(path)
		if onHost, onDevices := testsTargets(text); onDevices || onHost && p.target == "" {
			return fmt.Errorf("%s includes %s, which tests the build's device targets but belongs to no Bazel target.\n"+
				"Declare its directory with new_local_repository, and add that to the deps of %s", p.source, path, p.Label)
		}
	}
	return nil
}
