// Package write applies the targets of package resolve to Gazelle's build files. It
// is the last stage of a run, and decides nothing.
//
// New rules go to Gazelle, which merges them into the file and writes their loads.
// Existing rules are edited in place with package buildfile, since Gazelle's merge
// would drop the entries and select() branches that people wrote.
package write

import (
	"bytes"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/resolve"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// A Rule is a target with the rule that was written for it.
type Rule struct {
	*rule.Rule
	Target *resolve.Target
}

// Package creates, edits and deletes the rules of one package, and returns those that
// remain. f is its build file, or nil. The caller adds the new rules to it.
func Package(f *rule.File, targets []*resolve.Target) (rules []Rule) {
	existing := map[string]*rule.Rule{}
	if f != nil {
		for _, r := range f.Rules {
			existing[r.Name()] = r
		}
	}
	var formerKinds []string
	for _, t := range targets {
		r := Rule{existing[t.Name], t}
		switch {
		case r.Rule == nil:
			r.Rule = rule.NewRule(t.Kind(), t.Name)
			if t.Role == workspace.Library && (f == nil || !f.HasDefaultVisibility() || t.Import != nil) {
				r.SetAttr("visibility", []string{"//visibility:public"})
			}
		case t.Obsolete:
			formerKinds = append(formerKinds, r.Kind())
			buildfile.Delete(f, r.Rule)
			continue
		case t.SYCL && !t.Rule.SYCL:
			formerKinds = append(formerKinds, r.Kind())
			r.SetKind(t.Kind())
		}
		r.SetSortedAttrs(nil)
		r.write()
		rules = append(rules, r)
	}
	if formerKinds != nil {
		buildfile.DropUnusedLoads(f, formerKinds)
	}
	return rules
}

func (r Rule) write() {
	t := r.Target
	for _, attr := range workspace.FileAttrs {
		r.Edit(attr, buildfile.Entries("", slices.Sorted(slices.Values(t.Add[attr]))...), t.Remove[attr])
	}
	if t.Import != nil {
		r.writeImported()
	}
	for _, attr := range []string{"copts", "includes", workspace.PrivateDeps, workspace.PublicDeps} {
		r.Edit(attr, t.Gains[attr], t.Losses[attr])
	}
	r.enable("alwayslink", t.AlwaysLink)
	r.enable("rdc", t.RDC && t.SYCL)
	r.enable("testonly", t.TestOnly)
	r.writeDirectives()
}

// Edit removes values from a list attribute, and adds the entries that it lacks.
func (r Rule) Edit(attr string, add []buildfile.Entry, remove []string) {
	if len(add)+len(remove) == 0 {
		return
	}
	present := buildfile.Read(r.Rule, attr).Values()
	add = slices.DeleteFunc(slices.Clone(add), func(e buildfile.Entry) bool { return slices.Contains(present, e.Value) })
	buildfile.Edit(r.Rule, attr, add, func(e buildfile.Entry) bool { return slices.Contains(remove, e.Value) })
}

// enable makes an attribute true if that is wanted, unless the rule has it already.
func (r Rule) enable(attr string, wanted bool) {
	if wanted && r.Attr(attr) == nil {
		buildfile.Set(r.Rule, attr, true)
	}
}

// Omissions writes the gazelle:sycl_omit directives of an import. There is at least
// one, which shows later runs that the import has taken place.
func Omissions(f *rule.File, paths []string) {
	const width = 100
	lines := []string{""}
	for _, path := range paths {
		if last := len(lines) - 1; lines[last] == "" || len(lines[last])+len(path) < width {
			lines[last] = strings.TrimPrefix(lines[last]+" "+path, " ")
		} else {
			lines = append(lines, path)
		}
	}
	buildfile.SetDirectives(f, workspace.ImportMark, "sycl_omit", lines)
}

// Finish prepares an existing build file for Gazelle, which formats each file and
// writes it if the result differs. That must not touch a file whose rules are the
// same, nor change the meaning of a string. If addLoads is set, a missing load counts as
// a change. Finish reports whether the file is to be written.
func Finish(f *rule.File, addLoads bool) bool {
	formatted := f.Format()
	unchanged := bytes.Equal(formatted, f.Content)
	if !unchanged {
		original, err := rule.LoadData(f.Path, f.Pkg, f.Content)
		unchanged = err == nil && bytes.Equal(formatted, original.Format())
	}
	if unchanged && !(addLoads && lacksLoad(f)) {
		// An empty file that was empty before gives Gazelle nothing to write.
		*f = *rule.EmptyFile(f.Path, f.Pkg)
		return false
	}
	// Bazel takes a backslash before CRLF for a continued line. The formatter does not.
	bzl.Walk(f.File, func(expr bzl.Expr, _ []bzl.Expr) {
		if s, ok := expr.(*bzl.StringExpr); ok && strings.Contains(s.Token, "\\\r\n") {
			s.Token = strings.ReplaceAll(s.Token, "\\\r\n", "\\\n")
			s.Value, _, _ = bzl.Unquote(s.Token) // It was valid with the carriage returns.
		}
	})
	return true
}

// lacksLoad reports whether a file calls a rule that Bazel does not know without a load.
func lacksLoad(f *rule.File) bool {
	return slices.ContainsFunc(f.Rules, func(r *rule.Rule) bool {
		kind, _, _ := strings.Cut(r.Kind(), ".")
		assigns := func(stmt bzl.Expr) bool {
			assignment, ok := stmt.(*bzl.AssignExpr)
			return ok && bzl.FormatString(assignment.LHS) == kind
		}
		return !workspace.IsNative(kind) && !slices.ContainsFunc(f.Loads, func(load *rule.Load) bool { return load.Has(kind) }) && !slices.ContainsFunc(f.File.Stmt, assigns)
	})
}
