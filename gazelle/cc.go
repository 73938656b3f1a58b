package gazelle

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/repo"
	index "github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/resolve"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
	"github.com/rulessycl/rules_sycl/gazelle/internal/write"
)

// This file lets the language share a tree with gazelle_cc. Each finds the other's
// libraries through Gazelle's index.

// ccSharing says how a run divides the tree between this language and gazelle_cc.
type ccSharing struct {
	// syclFiles holds the paths of the files in sycl_* rules.
	syclFiles map[string]bool
	// included holds, by package, the packages whose headers it includes. With
	// -index=lazy, Gazelle indexes another package only if it is asked to.
	included map[string][]string
}

func newCCSharing(files *scan.Result, targets map[string][]*resolve.Target) *ccSharing {
	s := &ccSharing{map[string]bool{}, map[string][]string{}}
	for _, t := range slices.Concat(slices.Collect(maps.Values(targets))...) {
		for _, f := range t.Files {
			s.syclFiles[f.Path] = true
		}
	}
	for _, f := range files.Files {
		for _, by := range f.IncludedBy {
			pkg := by.Dir.Package().Path
			s.included[pkg] = append(s.included[pkg], f.Dir.Package().Path)
		}
	}
	return s
}

// hideFiles keeps gazelle_cc from putting the files of sycl_* rules in rules of its own.
//
// Gazelle has no way to claim a file, and gazelle_cc takes all that it is given. But
// Gazelle hands the same list to each language in turn, so blanking a name hides it
// from those that come later.
func (s *ccSharing) hideFiles(args language.GenerateArgs) {
	inSYCLRule := func(name string) bool { return s.syclFiles[path.Join(args.Rel, name)] }
	for _, r := range args.OtherGen {
		files := slices.Concat(r.AttrStrings(workspace.Srcs), r.AttrStrings(workspace.Hdrs))
		if i := slices.IndexFunc(files, inSYCLRule); i >= 0 && slices.Contains(ccKinds, r.Kind()) {
			stop(fmt.Sprintf("%s: gazelle_cc has put this file in a %s, but it belongs in a SYCL rule; "+
				"list \"@rules_sycl//gazelle\" before gazelle_cc in the languages of the gazelle_binary",
				path.Join(args.Rel, files[i]), r.Kind()))
		}
	}
	for i, name := range args.RegularFiles {
		if inSYCLRule(name) {
			args.RegularFiles[i] = ""
		}
	}
}

// Imports puts the headers of a sycl_library in Gazelle's index, under each name
// by which they can be included. Only gazelle_cc looks there.
func (l *syclLanguage) Imports(c *config.Config, r *rule.Rule, f *rule.File) (specs []index.ImportSpec) {
	if _, besideCC := c.Exts[ccLanguage]; !besideCC {
		return nil
	}
	l.ensurePlan(c)
	pkg := l.plan.ws.Dir(f.Pkg)
	if pkg == nil {
		return nil
	}
	var headers, names []string
	for _, entry := range slices.Concat(buildfile.Read(r, workspace.Hdrs).Values(), buildfile.Read(r, workspace.TextualHdrs).Values()) {
		headers = append(headers, path.Join(f.Pkg, entry))
	}
	if existing := l.plan.ws.Rule(label.New("", f.Pkg, r.Name())); existing != nil {
		names = slices.Collect(maps.Keys(existing.Renamed))
		for _, m := range existing.Members {
			if m.Attr != workspace.Srcs && !m.Removable {
				headers = append(headers, m.Path) // It comes from a glob or a variable.
			}
		}
	}
	for _, header := range headers {
		names = append(names, header)
		for _, entry := range buildfile.Read(r, "includes").Values() {
			if name, ok := strings.CutPrefix(header, pkg.RootOf(entry)+"/"); ok {
				names = append(names, name)
			}
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		specs = append(specs, index.ImportSpec{Lang: ccLanguage, Imp: name})
	}
	return specs
}

func (*syclLanguage) Embeds(*rule.Rule, label.Label) []label.Label { return nil }

// CrossResolve lets gazelle_cc find the headers that Imports has put in the index.
func (l *syclLanguage) CrossResolve(_ *config.Config, ix *index.RuleIndex, imp index.ImportSpec, _ string) []index.FindResult {
	return ix.FindRulesByImport(imp, l.Name())
}

// Resolve adds the dependencies of a sycl_* rule on the rules of gazelle_cc.
func (l *syclLanguage) Resolve(_ *config.Config, ix *index.RuleIndex, _ *repo.RemoteCache, _ *rule.Rule, imports any, from label.Label) {
	r := imports.(write.Rule)
	find := func(header string) []index.FindResult {
		return ix.FindRulesByImport(index.ImportSpec{Lang: ccLanguage, Imp: header}, ccLanguage)
	}
	// A dependency that is both public and private is listed as public.
	for _, attr := range []string{workspace.PublicDeps, workspace.PrivateDeps} {
		for _, lookup := range r.Target.Lookups {
			if lookup.Attr != attr {
				continue
			}
			byName := find(lookup.Name)
			found := find(lookup.Path)
			if len(found) == 0 && len(byName) == 1 {
				found = byName
			}
			if len(found) == 0 {
				if lookup.Problem != nil {
					l.plan.Problems = append(l.plan.Problems, *lookup.Problem)
				}
				continue
			}
			dep := l.plan.ws.Local(found[0].Label).Rel("", from.Pkg).String()
			if !slices.Contains(buildfile.Read(r.Rule, workspace.PublicDeps).Values(), dep) {
				r.Edit(attr, buildfile.Entries("", dep), nil)
			}
			if lookup.Root != "" && !slices.ContainsFunc(byName, func(each index.FindResult) bool { return each.Label == found[0].Label }) {
				r.Edit("includes", buildfile.Entries("", lookup.Root), nil)
			}
		}
	}
}
