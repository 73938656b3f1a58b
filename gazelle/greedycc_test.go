package gazelle_test

import (
	"os"
	"path"
	"regexp"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/repo"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// greedyCC stands in for gazelle_cc, which is not a dependency of this module.
// Like it, it is called "cc", puts every C++ file that it is given in a rule,
// and resolves includes through Gazelle's index.
type greedyCC struct{ language.BaseLang }

func newGreedyCC() language.Language { return &greedyCC{} }

func (*greedyCC) Name() string { return "cc" }

func (*greedyCC) Configure(c *config.Config, _ string, _ *rule.File) { c.Exts["cc"] = true }

func (*greedyCC) Kinds() map[string]rule.KindInfo {
	return map[string]rule.KindInfo{"cc_library": {
		MergeableAttrs: map[string]bool{"srcs": true, "hdrs": true},
		ResolveAttrs:   map[string]bool{"deps": true},
	}}
}

var includeLine = regexp.MustCompile(`#include ["<](.*)[">]`)

func (*greedyCC) GenerateRules(args language.GenerateArgs) language.GenerateResult {
	r := rule.NewRule("cc_library", path.Base(args.Rel))
	var includes []string
	for _, name := range args.RegularFiles {
		if attr := map[string]string{".cpp": "srcs", ".hpp": "hdrs"}[path.Ext(name)]; attr != "" {
			r.SetAttr(attr, append(r.AttrStrings(attr), name))
			text, err := os.ReadFile(path.Join(args.Dir, name))
			if err != nil {
				panic(err)
			}
			for _, match := range includeLine.FindAllStringSubmatch(string(text), -1) {
				includes = append(includes, match[1])
			}
		}
	}
	if len(r.AttrKeys()) == 1 {
		return language.GenerateResult{}
	}
	return language.GenerateResult{Gen: []*rule.Rule{r}, Imports: []any{includes}}
}

func (*greedyCC) Imports(_ *config.Config, r *rule.Rule, f *rule.File) (specs []resolve.ImportSpec) {
	for _, header := range r.AttrStrings("hdrs") {
		specs = append(specs, resolve.ImportSpec{Lang: "cc", Imp: path.Join(f.Pkg, header)})
	}
	return specs
}

func (*greedyCC) Resolve(c *config.Config, ix *resolve.RuleIndex, _ *repo.RemoteCache, r *rule.Rule, imports any, from label.Label) {
	var deps []string
	for _, header := range imports.([]string) {
		for _, found := range ix.FindRulesByImportWithConfig(c, resolve.ImportSpec{Lang: "cc", Imp: header}, "cc") {
			if dep := found.Label.Rel(from.Repo, from.Pkg).String(); !found.IsSelfImport(from) && !slices.Contains(deps, dep) {
				deps = append(deps, dep)
			}
		}
	}
	if deps != nil {
		r.SetAttr("deps", deps)
	}
}
