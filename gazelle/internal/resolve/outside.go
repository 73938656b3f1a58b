package resolve

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/directive"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/wellknown"
)

// resolveOutside handles an include that names no one file of the workspace.
func (r *resolver) resolveOutside(t *Target, s site) {
	fw, beside := wellknown.FrameworkOf(s.Name), path.Join(s.from.Dir.Path, s.Name)
	switch {
	case s.Computed:
		r.unresolved(t, s, report.Header, "cannot tell which header the macro %s names; add \"# gazelle:sycl_define %[1]s=<HEADER>\", "+
			"or silence this with \"# gazelle:sycl_unresolved ignore %[1]s\"", s.Name)
	case s.Foreign:
		t.uncertain = t.uncertain || s.Libraries == nil
		for _, l := range filter(s.Libraries, func(l label.Label) bool { return r.provides(t, l) }) {
			r.require(t, s, l, "")
		}
	case s.Candidates != nil:
		r.unresolved(t, s, report.Choice, "%s", ambiguityMessage(s))
	case s.Libraries != nil && s.Libraries[0].Pkg == "sycl/lib":
		r.useToolchainLibrary(t, s, s.Libraries[0])
	case s.Libraries != nil:
		r.useIndexedLibrary(t, s)
	case fw != nil && r.frameworkTarget(fw, fw.Library).Repo != "":
		r.require(t, s, r.frameworkTarget(fw, fw.Library), "")
	case fw != nil:
		r.lookUpLater(t, s, beside, "cannot find %s; add bazel_dep(name = %q) to MODULE.bazel, or \"# gazelle:resolve sycl %s LABEL\"", s, fw.Module, s.Name)
	case s.Optional, strings.EqualFold(s.Name, "windows.h") && !s.from.Compiled() && s.from.IncludedBy == nil:
		t.uncertain = t.uncertain || r.ws.Outside(t.Rule).UnknownSymbols
	case t.outsideRoot(s.Name) != "":
		r.lookUpLater(t, s, beside, "the imported compile command finds %s in %s, outside the workspace; "+
			"move the header inside, or add \"# gazelle:resolve sycl %s LABEL\"", s, t.outsideRoot(s.Name), s.Name)
	case strings.HasSuffix(s.Name, ".pb.h"):
		r.lookUpLater(t, s, beside, "cannot find %s; write a cc_proto_library for its .proto file", s)
	default:
		r.lookUpLater(t, s, beside, "cannot find %s; add \"# gazelle:resolve sycl %s LABEL\", or if the system provides it, \"# gazelle:sycl_unresolved ignore %[2]s\"", s, s.Name)
	}
}

func (r *resolver) frameworkTarget(fw *wellknown.Framework, name string) label.Label {
	return label.New(r.ws.Config.ModuleToApparentName(fw.Module), fw.Package, name)
}

// useIndexedLibrary handles a header of another module or of protoc.
func (r *resolver) useIndexedLibrary(t *Target, s site) {
	libraries := prefer(s.Libraries, func(l label.Label) bool { return r.provides(t, l) })
	switch visible := filter(libraries, r.ws.SeesRepo); {
	case s.Optional && visible == nil, r.importedBuildSkipped(t, s):
	case visible == nil:
		r.unresolved(t, s, report.Header, "%s is in %s; add bazel_dep(name = %q) to MODULE.bazel", s, libraries[0], libraries[0].Repo)
	case len(visible) > 1 && !r.provides(t, visible[0]):
		var names []string
		for _, l := range visible {
			names = append(names, l.String())
		}
		r.unresolved(t, s, report.Choice, "%s is in each of %s; add one of them to the deps of %s", s, strings.Join(names, ", "), t.Label())
	default:
		r.require(t, s, visible[0], "")
	}
}

// useToolchainLibrary adds a target of @rules_sycl//sycl/lib, unless the rule may
// have that library from elsewhere.
func (r *resolver) useToolchainLibrary(t *Target, s site, l label.Label) {
	// A build may lack these, so a branch that is not taken must not ask for them.
	mayBeAbsent := wellknown.NeedsVendorKit(l.Name)
	switch {
	case s.Optional || s.from.Dir.Settings.Unresolved(s.Name) == directive.Ignore:
	case !t.IsNew() && t.Rule.UnknownFlags:
	case !t.IsNew() && l.Name == "openmp" && (t.Rule.HasOpenMP || !t.SYCL): // The C++ compiler has an omp.h of its own.
	case l.Name == "intel_math" && !t.IsNew() && !r.provides(t, l):
		// The SYCL compiler has the header by itself, and the library would replace functions of libm.
		r.advise(t, s, "if %s calls functions that only %s declares, add %s to its deps", t.Label(), s, l)
	case r.importedBuildSkipped(t, s) && (mayBeAbsent || l.Name == "openmp" || !t.isImporting()):
	case t.Rule == nil && t.Import == nil && mayBeAbsent && s.Doubtful:
		r.unresolved(t, s, report.Header, "cannot tell whether the #if around %s is true; if it is, add %s to the deps of %s, "+
			"and otherwise silence this with \"# gazelle:sycl_unresolved ignore %s\"", s, l, t.Label(), s.Name)
	default:
		r.require(t, s, l, "")
	}
}

// outsideRoot returns the directory outside the workspace in which the
// imported compile command finds a header, or "".
func (t *Target) outsideRoot(header string) string {
	if t.isImporting() {
		for _, root := range t.Import.Command.ForeignRoots {
			if _, err := os.Stat(path.Join(root, header)); err == nil {
				return root
			}
		}
	}
	return ""
}

// importedBuildSkipped reports whether an imported target seems not to reach an include: it is under an
// #if that cannot be evaluated, and the imported command compiles without the header.
func (r *resolver) importedBuildSkipped(t *Target, s site) bool {
	if t.Import == nil {
		return false
	}
	if t.sure == nil {
		isSure := func(from *scan.File, inc scan.Include) bool { return !inc.Doubtful && r.applies(inc, t, from) }
		t.sure = setOf(slices.Collect(scan.Reached(t.Files, isSure)))
	}
	return (!t.sure[s.from] || s.Doubtful) && t.outsideRoot(s.Name) == ""
}

// ambiguityMessage lists the files that fit an include, each with the directive that would choose it.
func ambiguityMessage(s site) string {
	const maxShown = 10
	var text strings.Builder
	if len(s.Candidates) == 1 {
		fmt.Fprintf(&text, "cannot tell whether %s comes from outside the workspace; if it does, add \"# gazelle:resolve sycl %s LABEL\", "+
			"and otherwise add this to the build file beside or above the source:", s, s.Name)
	} else {
		fmt.Fprintf(&text, "%s is ambiguous; add one of these to the build file beside or above the source:", s)
	}
	for _, f := range s.Candidates[:min(len(s.Candidates), maxShown)] {
		if root := scan.RootOf(f, s.Name); root != f.Path {
			fmt.Fprintf(&text, "\n\t# gazelle:sycl_include_root //%s  # for %s", root, f.Path)
		} else {
			fmt.Fprintf(&text, "\n\t# gazelle:resolve sycl %s //%s:NAME  # for %s", s.Name, f.Dir.Package().Path, f.Path)
		}
	}
	if more := len(s.Candidates) - maxShown; more > 0 {
		fmt.Fprintf(&text, "\n\t(%d more)", more)
	}
	return text.String()
}

// problemAt returns the problem of an include that has no dependency, or nil if the
// user need not hear of it.
func (r *resolver) problemAt(t *Target, s site, kind report.Kind, format string, args ...any) *report.Problem {
	if r.importedBuildSkipped(t, s) {
		return nil
	}
	t.uncertain = true
	severity := s.from.Dir.Settings.Unresolved(s.Name)
	if severity == directive.Ignore || !t.written || !t.Package.Updated {
		return nil
	}
	problem := &report.Problem{Kind: kind, Place: s.place(), Text: fmt.Sprintf(format, args...), Fatal: severity == directive.Fail}
	if top, _, ok := strings.Cut(s.Name, "/"); ok && kind == report.Header && s.File == nil && top != ".." {
		problem.Topic = top + "/"
	}
	return problem
}

// unresolved reports an include that has no dependency, as gazelle:sycl_unresolved asks.
func (r *resolver) unresolved(t *Target, s site, kind report.Kind, format string, args ...any) {
	if problem := r.problemAt(t, s, kind, format, args...); problem != nil {
		r.Problems = append(r.Problems, *problem)
	}
}

// advise is like unresolved, but for a rule that may build, so it never stops the run.
func (r *resolver) advise(t *Target, s site, format string, args ...any) {
	if problem := r.problemAt(t, s, report.Choice, format+", and otherwise silence this with \"# gazelle:sycl_unresolved ignore %s\"", append(args, s.Name)...); problem != nil {
		problem.Fatal = false
		r.Problems = append(r.Problems, *problem)
	}
}

// lookUpLater is like unresolved, but first lets gazelle_cc provide the header.
func (r *resolver) lookUpLater(t *Target, s site, path, format string, args ...any) {
	if !r.ws.BesideCC || !t.IsNew() && s.Doubtful {
		r.unresolved(t, s, report.Header, format, args...)
		return
	}
	lookup := Lookup{Name: s.Name, Path: path, Attr: t.attrFor(r.exposes(t, s.from)), Problem: r.problemAt(t, s, report.Header, format, args...)}
	if r.lacksRoot(t, s) {
		lookup.Root = buildfile.Literal(t.Package.Relative(s.Root))
	}
	t.Lookups = append(t.Lookups, lookup)
}
