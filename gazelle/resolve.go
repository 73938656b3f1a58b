package gazelle

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/repo"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/directive"
	"github.com/rulessycl/rules_sycl/gazelle/internal/project"
)

const (
	publicDeps  = "deps"
	privateDeps = "implementation_deps"
)

// Imports puts nothing in Gazelle's index: the project knows each header's
// library, and other languages ask through CrossResolve.
func (*syclLanguage) Imports(*config.Config, *rule.Rule, *rule.File) []resolve.ImportSpec { return nil }

func (*syclLanguage) Embeds(*rule.Rule, label.Label) []label.Label { return nil }

// Resolve writes the dependencies of a sycl_* rule.
func (l *syclLanguage) Resolve(_ *config.Config, ix *resolve.RuleIndex, _ *repo.RemoteCache, _ *rule.Rule, imports any, _ label.Label) {
	if b, ok := imports.(binding); ok {
		l.writeDeps(b, l.ccIndex(ix))
	}
}

func (l *syclLanguage) writeDeps(b binding, index project.Index) {
	deps := l.project.Deps(b.target, index)
	pkg := b.target.Label().Pkg
	for _, problem := range deps.Problems {
		l.report(pkg, problem)
	}

	var includes []string
	for _, root := range b.target.Includes {
		includes = append(includes, buildfile.Literal(root))
	}
	buildfile.Edit(b.rule, "includes", b.missing("includes", includes), nil)

	parse := func(entry string) label.Label {
		dep, err := label.Parse(entry)
		if err != nil {
			return label.New("unknown", "", entry)
		}
		return l.project.Local(dep.Abs("", pkg))
	}
	// A dependency stays in the attribute that has it, unless a header needs it.
	listedIn := map[label.Label]string{}
	for _, attr := range []string{privateDeps, publicDeps} {
		for _, entry := range buildfile.Read(b.file, b.rule, attr).Entries {
			if dep := parse(entry.Value); attr == publicDeps || !entry.Removable || !deps.Public[dep] {
				listedIn[dep] = attr
			}
		}
	}
	add := map[string][]string{}
	for dep, public := range deps.Public {
		attr := publicDeps
		if !public && b.target.Role == project.Library {
			attr = privateDeps
		}
		if listedIn[dep] == "" {
			add[attr] = append(add[attr], dep.Rel("", pkg).String())
		}
	}
	for _, attr := range []string{privateDeps, publicDeps} {
		slices.Sort(add[attr])
		buildfile.Edit(b.rule, attr, add[attr], func(entry string, commented bool) bool {
			dep := parse(entry)
			return deps.Stale(dep, commented) || attr == privateDeps && deps.Public[dep]
		})
	}
}

// report prints a problem, once for each package that has it.
func (l *syclLanguage) report(pkg string, problem project.Problem) {
	if key := pkg + ":" + problem.Text; !l.reported[key] {
		l.reported[key] = true
		log.Printf("%s: %s", problem.Place, problem.Text)
		if problem.Severity == directive.Fail {
			l.failures++
		}
	}
}

// AfterResolvingDeps carries out "gazelle:sycl_unresolved error".
func (l *syclLanguage) AfterResolvingDeps(context.Context) {
	if l.failures > 0 {
		stop(fmt.Sprintf("\"# gazelle:sycl_unresolved error\" applies to %d of these includes", l.failures))
	}
}
