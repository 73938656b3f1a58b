package convert

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/buildtools/build"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
)

// writeRules makes the rules of all targets and header libraries, and puts the text of each BUILD file in the result.
func (c *converter) writeRules() {
	for _, t := range c.targets {
		c.writeTarget(t)
		c.result.Targets++
	}
	for _, f := range c.packages {
		for _, dir := range slices.Sorted(maps.Keys(f.headers)) {
			r := f.newRule("cc_library", f.headers[dir].name)
			r.AddComment("# keep: Gazelle must add no deps. Each target that includes these headers has those that they need there.")
			c.setHeaders(r, f, f.headers[dir])
		}
	}
	for pkg, f := range c.packages {
		if text := c.format(f); text != "" {
			c.result.Files[path.Join(pkg, "BUILD.bazel")] = text
		}
	}
}

func kindOf(sycl bool, suffix string) string {
	if sycl {
		return "sycl_" + suffix
	}
	return "cc_" + suffix
}

func (c *converter) writeTarget(t *target) {
	f, main := c.buildFile(t.pkg), t.units[0]
	switch t.Type {
	case cmake.Static, cmake.Object:
		c.writeUnit(main, "library", t.Name)
	case cmake.Shared, cmake.Module:
		c.writeUnit(main, "binary", t.file).SetAttr("linkshared", true)
	case cmake.Executable:
		c.writeProgram(t)
	}
	if t.Type == cmake.Shared {
		c.writeSharedInterface(t)
	} else if t.file != "" && t.file != t.Name {
		f.newRule("alias", t.Name).SetAttr("actual", ":"+t.file)
	}
	for _, u := range t.units[1:] {
		c.writeUnit(u, "library", u.name)
	}
}

// writeProgram writes a program and its tests. A Bazel test is a program too, so if
// there are several, they link one library that holds the program's sources.
func (c *converter) writeProgram(t *target) {
	f, main := c.buildFile(t.pkg), t.units[0]
	isTest := slices.ContainsFunc(t.tests, t.isOwnRule)
	if t.tests == nil {
		c.writeUnit(main, "binary", t.file)
		return
	} else if isTest && len(t.tests) == 1 {
		c.setTest(c.writeUnit(main, "test", t.file), t, t.tests[0])
		return
	}
	library := c.writeUnit(main, "library", f.newName(t.Name+"_main"))
	deps := []string{":" + library.Name()}
	if !isTest {
		f.newRule(kindOf(main.sycl, "binary"), t.file).SetAttr("deps", deps)
	}
	for _, test := range t.tests {
		r := f.newRule(kindOf(main.sycl, "test"), test.name)
		r.SetAttr("deps", deps)
		c.setTest(r, t, test)
	}
}

// setTest gives a rule the arguments, environment and other attributes of a test.
func (c *converter) setTest(r *rule.Rule, t *target, test *test) {
	f := c.buildFile(t.pkg)
	setList(r, "args", test.args)
	setList(r, "tags", test.tags)
	setList(r, "data", add(r.AttrStrings("data"), c.resourceLabels(t, test.resources)...))
	if test.timeout != "" {
		r.SetAttr("timeout", test.timeout)
	}
	if test.env[workingDirectoryVariable] != "" {
		generated := c.buildFile(c.generated(""))
		if source := c.generated("working_directory.c"); c.result.Files[source] == "" {
			c.result.Files[source] = workingDirectory
			library := generated.newRule("cc_library", "ctest_working_directory")
			library.SetAttr("srcs", []string{path.Base(source)})
			library.SetAttr("linkstatic", true)
			library.SetAttr("alwayslink", true)
		}
		setDeps(r, t, append(r.AttrStrings("deps"), f.label(generated.pkg, "ctest_working_directory")))
	}
	env := maps.Clone(test.env)
	for variable, value := range env {
		env[variable] = strings.ReplaceAll(value, "$", "$$")
	}
	if len(env) > 0 {
		r.SetAttr("env", env)
	}
}

// writeSharedInterface writes the cc_library through which other rules use a shared library.
func (c *converter) writeSharedInterface(t *target) {
	f := c.buildFile(t.pkg)
	r := f.newRule("cc_library", t.Name)
	r.SetAttr("srcs", []string{":" + t.file})
	r.SetAttr("data", []string{":" + t.file})
	// Its dependents see its headers, and their linkers need the shared libraries that it loads.
	var deps, loaded []string
	for _, linked := range append([]*target{t}, t.deps...) {
		if linked != t && !linked.isArchive() {
			deps = add(deps, f.label(linked.pkg, linked.Name))
			continue
		}
		for _, u := range linked.units {
			for _, set := range u.headerLibraries {
				deps = add(deps, f.label(set.pkg, set.name))
			}
		}
		if linked.hasSYCL() {
			loaded = add(loaded, c.external(syclRuntime))
		}
		for _, label := range linked.labels {
			if strings.HasPrefix(label, "@rules_sycl") && label != oneDPL {
				loaded = add(loaded, c.external(label))
			}
		}
	}
	setList(r, "deps", deps)
	setList(r, "implementation_deps", loaded)
}

// writeUnit writes the rule that compiles a unit. suffix is "library", "binary" or "test".
func (c *converter) writeUnit(u *unit, suffix, name string) *rule.Rule {
	t, f := u.target, c.buildFile(u.target.pkg)
	r := f.newRule(kindOf(u.sycl, suffix), name)
	isMain := u == t.units[0]
	srcs := slices.Clone(u.srcs)
	var deps, private []string
	if isMain {
		srcs = append(srcs, t.prebuilt...)
		setList(r, "linkopts", quoteFlags(t.linkopts))
		setList(r, "additional_linker_inputs", c.fileLabels(f, t.linkerInputs))
		for _, extra := range t.units[1:] {
			deps = append(deps, ":"+extra.name)
		}
	}
	for _, dep := range t.deps {
		deps = append(deps, f.label(dep.pkg, dep.Name))
	}
	for _, set := range u.headerLibraries {
		deps = append(deps, f.label(set.pkg, set.name))
	}
	for _, label := range t.labels {
		// OpenMP's label would turn OpenMP on in the SYCL sources of every dependent.
		if label == openMP && suffix == "library" {
			private = append(private, c.external(label))
		} else if label != syclRuntime || !u.sycl {
			deps = append(deps, c.external(label))
		}
	}
	setDeps(r, t, deps)
	setList(r, "implementation_deps", private)
	setList(r, "data", c.resourceLabels(t, u.resources))

	if suffix == "library" {
		c.setHeaders(r, f, &u.ownHeaders)
		r.SetAttr("linkstatic", true)
		if t.alwayslink || !t.isArchive() {
			r.SetAttr("alwayslink", true)
		}
		if u.sycl && u.exportsDeviceCode {
			r.SetAttr("rdc", true)
		}
	} else {
		srcs = append(srcs, u.ownHeaders.files...)
		setIncludes(r, &u.ownHeaders)
	}
	setList(r, "srcs", c.fileLabels(f, srcs))
	c.setFlags(r, u, u.flags)
	if u.precompiled != nil {
		c.writePrecompiledHeader(u, r, slices.Concat(deps, private))
	}
	return r
}

// setFlags gives a rule the macros and include directories of a unit, and some flags by language.
func (c *converter) setFlags(r *rule.Rule, u *unit, flags map[string][]flag) {
	var defines []string
	for _, define := range u.defines {
		defines = append(defines, quote(define))
	}
	setList(r, "local_defines", defines)
	copts := c.includeFlags(u)
	if len(flags) > 1 {
		setList(r, "conlyopts", quoteFlags(flags["C"]))
		setList(r, "cxxopts", quoteFlags(flags["CXX"]))
	} else {
		copts = slices.Concat(copts, flags["C"], flags["CXX"], flags["ASM"])
	}
	setList(r, "copts", quoteFlags(copts))
}

func (c *converter) setHeaders(r *rule.Rule, f *buildFile, set *headerSet) {
	setList(r, "hdrs", c.fileLabels(f, slices.DeleteFunc(slices.Clone(set.files), func(file string) bool { return !isHeader(file) })))
	setList(r, "textual_hdrs", c.fileLabels(f, slices.DeleteFunc(slices.Clone(set.files), isHeader)))
	setIncludes(r, set)
}

func setIncludes(r *rule.Rule, set *headerSet) {
	var dirs []string
	for _, dir := range set.includes {
		rel, _ := below(set.pkg, dir)
		dirs = append(dirs, strings.ReplaceAll(cmp.Or(rel, "."), "$", "$$"))
	}
	setList(r, "includes", dirs)
}

// setDeps sets a list of dependencies. Bazel links them in that order, which decides between two
// libraries that define one symbol, so a comment keeps formatters from sorting a program's list.
func setDeps(r *rule.Rule, t *target, deps []string) {
	setList(r, "deps", deps)
	if list, ok := r.Attr("deps").(*build.ListExpr); ok && !t.isArchive() && len(t.deps) > 1 && len(deps) > 1 {
		list.List[0].Comment().Before = []build.Comment{{Token: "# do not sort: this is the order of the link"}}
		list.ForceMultiLine = true
	}
}

// resourceLabels returns the labels for the attribute "data" of one of a target's rules.
func (c *converter) resourceLabels(t *target, resources []resource) (labels []string) {
	f := c.buildFile(t.pkg)
	for _, r := range resources {
		if r.target == nil {
			labels = append(labels, c.fileLabels(f, []string{r.file})...)
		} else if r.target != t && !r.target.leftOut && !t.dependents[r.target] {
			labels = append(labels, f.label(r.target.pkg, r.target.file))
		}
	}
	return labels
}

// writePrecompiledHeader writes the sycl_precompiled_header of a unit's rule. It must have that rule's
// flags and see all its headers, so ownerOf gives those to header libraries.
func (c *converter) writePrecompiledHeader(u *unit, user *rule.Rule, deps []string) {
	f := c.buildFile(u.target.pkg)
	r := f.newRule("sycl_precompiled_header", f.newName(u.name+"_pch"))
	header := u.precompiled[0]
	if len(u.precompiled) > 1 || !c.used[header] {
		header = c.generated(r.Name() + ".hpp")
		for _, name := range u.precompiled {
			line := "#include <%s>\n"
			if c.used[name] {
				line = "#include \"%s\"\n"
			}
			c.result.Files[header] += fmt.Sprintf(line, name)
		}
	}
	r.SetAttr("hdr", c.fileLabels(f, []string{header})[0])
	setList(r, "deps", deps)
	c.setFlags(r, u, map[string][]flag{"CXX": u.flags["CXX"]})
	user.SetAttr("precompiled_header", ":"+r.Name())
}
