// Package convert turns a CMake project, as package cmake reads it, into the text
// of BUILD files. It reads sources and writes nothing; the command import-cmake
// puts its result on disk.
//
// Convert works in steps, each in a file of its own:
//
//	compile.go  sorts each target's sources by their flags
//	link.go     reads the link commands, and finds each target's dependencies
//	scan.go     finds the headers that the sources include
//	tests.go    gives each test to the program that it runs
//	headers.go  gives each header to a rule
//	rules.go    writes the rules
//
// paths.go maps CMake's absolute paths into the workspace, and libraries.go
// knows the libraries that have a Bazel label.
package convert

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
)

// A Result is all that an import makes.
type Result struct {
	// Files holds the BUILD files and the copies of generated files, by their paths in the workspace.
	Files map[string]string
	// Targets and Tests count what was carried over.
	Targets, Tests int
	// Modules holds the version of each Bazel module that the rules name.
	Modules map[string]string
	// Bazelrc holds the flags for the whole build.
	Bazelrc []string
	// Ignore is the path of the build directory in the workspace, if it is there.
	Ignore string
	// Losses lists what could not be carried over.
	Losses []Loss
}

// A Loss is one reason why Bazel's build differs from CMake's.
type Loss struct {
	// Reason says what differs and what to do. Subjects are the targets, flags or files that it concerns.
	Reason   string
	Subjects []string
}

// A target is a CMake target with what the steps have found out about it.
type target struct {
	*cmake.Target
	// pkg is its Bazel package. file names the rule that makes its program or shared library.
	pkg, file string
	// label is set if another Bazel module provides the target, as with a copy of GoogleTest.
	label string
	// leftOut says that it gets no rule.
	leftOut bool
	// units holds its sources. A target whose sources have different flags becomes several rules, one
	// for each unit. The first unit's rule has the target's name, and depends on the others.
	units []*unit
	link
	// deps are the targets that it links. dependents are those that reach it through deps.
	deps       []*target
	dependents map[*target]bool
	// labels are its dependencies in other modules.
	labels []string
	// alwayslink says that every object of this library is linked, used or not.
	alwayslink bool
	tests      []*test
}

// isArchive reports whether the target's objects are linked into the targets that depend on it.
func (t *target) isArchive() bool { return t.Type == cmake.Static || t.Type == cmake.Object }

func (t *target) hasSYCL() bool {
	return slices.ContainsFunc(t.units, func(u *unit) bool { return u.sycl })
}

// A converter is the state of Convert.
type converter struct {
	project *cmake.Project
	// root is the workspace's directory. top is the path in it of the project's source directory.
	root, top string
	// modules holds the name by which the workspace knows each module that it has.
	modules map[string]string
	result  Result

	// targets come after their dependencies.
	targets    []*target
	byTarget   map[*cmake.Target]*target
	byArtifact map[string]*target

	// mappings lead from the absolute paths that CMake gives to paths in the workspace.
	mappings []dirMapping
	packages map[string]*buildFile
	// used holds the workspace's files that some rule lists.
	used map[string]bool
	// copies holds the data files of the build directory that are copies of sources.
	copies []string

	// devices collects the GPUs that the flags name.
	devices cmdline.Devices
	// accepted says, by language and flag, whether the C++ toolchain's compiler takes that flag.
	accepted map[string]bool
	// sources holds the scanned files by path, and losses the subjects of each Loss by its reason.
	sources map[string]*source
	losses  map[string][]string
	// lostFlags holds the names of the targets that have lost each flag.
	lostFlags map[lostFlag][]string
}

type lostFlag struct{ reason, flag string }

// Convert makes the rules for a project whose sources are in the workspace at root.
// modules holds the name by which the workspace knows each module that it has.
func Convert(p *cmake.Project, root string, modules map[string]string) (*Result, error) {
	c := &converter{
		project: p, root: root, modules: modules,
		result:   Result{Files: map[string]string{}, Modules: map[string]string{}},
		byTarget: map[*cmake.Target]*target{}, byArtifact: map[string]*target{},
		packages: map[string]*buildFile{}, used: map[string]bool{},
		accepted: map[string]bool{}, sources: map[string]*source{}, losses: map[string][]string{}, lostFlags: map[lostFlag][]string{},
	}
	if err := c.mapDirectories(); err != nil {
		return nil, err
	}
	for _, t := range p.Targets {
		c.addTarget(t)
	}
	c.nameFiles()
	modeFlags := c.chooseCompilationMode()
	for _, t := range c.targets {
		c.readGroups(t, modeFlags)
		c.readLink(t)
	}
	c.findDependencies()
	c.scanTargets()
	c.readTests()
	c.assignHeaders()
	c.writeRules()

	if p.Installs {
		c.noteLoss("install() has no counterpart. To ship a program or a shared library, write a sycl_deployment")
	}
	if p.OtherConfigs != nil {
		c.noteLoss("Only the build type "+p.Config+" was imported. To import one of these instead, configure with -DCMAKE_CONFIGURATION_TYPES=TYPE", p.OtherConfigs...)
	}
	c.result.Bazelrc = append(c.result.Bazelrc, c.devices.Flags()...)
	c.noteLostFlags()
	for _, reason := range slices.Sorted(maps.Keys(c.losses)) {
		c.result.Losses = append(c.result.Losses, Loss{reason, slices.Compact(slices.Sorted(slices.Values(c.losses[reason])))})
	}
	return &c.result, nil
}

// dashboardTarget matches the targets that include(CTest) adds, which nobody misses.
var dashboardTarget = regexp.MustCompile(`^(Experimental|Nightly|Continuous)(Start|Update|Configure|Build|Test|Coverage|MemCheck|MemoryCheck|Submit)?$`)

// addTarget adds a target after those that are built before it.
func (c *converter) addTarget(from *cmake.Target) {
	if c.byTarget[from] != nil {
		return
	}
	t := &target{Target: from, label: labelOfTarget(from), dependents: map[*target]bool{}}
	c.byTarget[from] = t
	for _, before := range from.Prerequisites {
		c.addTarget(before)
	}
	for _, artifact := range t.Artifacts {
		c.byArtifact[artifact] = t
	}
	pkg, inside := c.locate(t.Dir)
	switch {
	case t.label != "":
		c.mappings = append([]dirMapping{{dir: t.Dir, foreign: true}}, c.mappings...)
	case !slices.Contains([]string{cmake.Executable, cmake.Static, cmake.Shared, cmake.Module, cmake.Object}, t.Type):
		if t.leftOut = true; t.Type == cmake.Custom && !dashboardTarget.MatchString(t.Name) {
			c.noteLoss("These custom targets have no rule. Write a genrule for each that you need", t.Name)
		}
	case !inside:
		c.leaveOut(t, "they are defined outside the workspace. Move them into it, or make them a Bazel module", t.Dir)
	default:
		t.pkg = pkg
		c.buildFile(pkg).names[t.Name] = true
		c.targets = append(c.targets, t)
	}
}

// noteLoss records something that cannot be carried over.
func (c *converter) noteLoss(reason string, subjects ...string) {
	c.losses[reason] = append(c.losses[reason], subjects...)
}

// loseFlag records that a target goes without a flag.
func (c *converter) loseFlag(t *target, f flag, reason string) {
	lost := lostFlag{reason, f.String()}
	c.lostFlags[lost] = add(c.lostFlags[lost], t.Name)
}

// noteLostFlags lists each such flag once, with the first few of its targets, as often all targets have it.
func (c *converter) noteLostFlags() {
	const shown = 5
	for lost, targets := range c.lostFlags {
		names := strings.Join(targets[:min(shown, len(targets))], ", ")
		if len(targets) > shown {
			names += fmt.Sprintf(" and %d more", len(targets)-shown)
		}
		c.noteLoss(lost.reason, fmt.Sprintf("%s (%s)", lost.flag, names))
	}
}

// leaveOut gives a target no rule. Only the first cause is reported.
func (c *converter) leaveOut(t *target, because, cause string) {
	if !t.leftOut {
		t.leftOut = true
		c.noteLoss("These targets have no rule, because "+because, fmt.Sprintf("%s (%s)", t.Name, cause))
	}
}

// external returns a label in another module as the workspace spells it, and notes a module that it lacks.
func (c *converter) external(label string) string {
	module, rest, _ := strings.Cut(label[1:], "//")
	if name := c.modules[module]; name != "" {
		return "@" + name + "//" + rest
	}
	c.result.Modules[module] = moduleVersions[module]
	return label
}

// add appends the values that a list lacks.
func add[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}
