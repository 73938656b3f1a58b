package gazelle

import (
	"fmt"
	"path"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/resolve"

	"github.com/rulessycl/rules_sycl/gazelle/internal/project"
)

// This file lets the language share a tree with gazelle_cc.

// claimFiles keeps gazelle_cc from putting the files of sycl_* rules in rules
// of its own.
//
// Gazelle has no way to claim a file, and gazelle_cc takes all that it is
// given. But Gazelle hands the same list to each language in turn, so blanking
// a name hides it from those that come later.
func (l *syclLanguage) claimFiles(args language.GenerateArgs) {
	claimed := func(name string) bool { return l.project.Claims(path.Join(args.Rel, name)) }
	for _, r := range args.OtherGen {
		files := slices.Concat(r.AttrStrings(project.Srcs), r.AttrStrings(project.Hdrs))
		if i := slices.IndexFunc(files, claimed); i >= 0 && slices.Contains(ccKinds, r.Kind()) {
			stop(fmt.Sprintf("%s: gazelle_cc has put this file in a %s, but it belongs in a SYCL rule; "+
				"list \"@rules_sycl//gazelle\" before gazelle_cc in the languages of the gazelle_binary",
				path.Join(args.Rel, files[i]), r.Kind()))
		}
	}
	for i, name := range args.RegularFiles {
		if claimed(name) {
			args.RegularFiles[i] = ""
		}
	}
}

// ccIndex returns a way to find gazelle_cc's rules, or nil without it.
func (l *syclLanguage) ccIndex(ix *resolve.RuleIndex) project.Index {
	if !l.options.BesideCC {
		return nil
	}
	return func(header string) (labels []label.Label) {
		for _, found := range ix.FindRulesByImport(resolve.ImportSpec{Lang: ccLanguage, Imp: header}, ccLanguage) {
			labels = append(labels, l.project.Local(found.Label))
		}
		return labels
	}
}

// CrossResolve lets gazelle_cc find the headers of SYCL libraries.
func (l *syclLanguage) CrossResolve(c *config.Config, _ *resolve.RuleIndex, imp resolve.ImportSpec, _ string) (results []resolve.FindResult) {
	if l.project == nil || imp.Lang != ccLanguage {
		return nil
	}
	for _, t := range l.project.Providers(imp.Imp) {
		results = append(results, resolve.FindResult{Label: label.New(c.RepoName, t.Label().Pkg, t.Name)})
	}
	return results
}
