package gazelle

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/importer"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/resolve"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
	"github.com/rulessycl/rules_sycl/gazelle/internal/write"
)

// A plan holds the rules that a run will write and the messages that it will print.
type plan struct {
	ws *workspace.Workspace
	// targets holds the rules to write, by package.
	targets map[string][]*resolve.Target
	// omitted holds the paths that each gazelle:sycl_compile_commands leaves without a rule, by its directory.
	omitted map[*workspace.Dir][]string
	// sharing is set if gazelle_cc runs too.
	sharing *ccSharing
	report.Report
}

// makePlan runs the stages workspace, scan, group and resolve. GenerateRules runs the last one, write.
func makePlan(options workspace.Options) (*plan, error) {
	ws := workspace.Open(options)
	imported, err := importer.Read(ws)
	files := scan.Scan(ws, imported.Compilations)
	if err := errors.Join(ws.Err(), err); err != nil {
		return nil, err
	}
	presets := imported.Presets(files)

	p := &plan{ws: ws, omitted: imported.Omitted, Report: files.Report}
	p.Append(imported.Report)
	// If directories must become one package to break an include cycle, the files are grouped again.
	for p.targets == nil {
		resolved := resolve.Resolve(ws, files, group.Group(ws, files, presets))
		for _, d := range resolved.Merge {
			d.JoinsParent = true
		}
		p.targets = resolved.Targets
		p.Append(resolved.Report)
	}
	if options.BesideCC {
		p.sharing = newCCSharing(files, p.targets)
	}
	return p, nil
}

// ensurePlan makes the plan if there is none yet. It must be called during Gazelle's walk.
func (l *syclLanguage) ensurePlan(c *config.Config) {
	if l.plan != nil {
		return
	}
	_, l.options.BesideCC = c.Exts[ccLanguage]
	var err error
	if l.plan, err = makePlan(l.options); err != nil {
		stop(err)
	}
}

func (*syclLanguage) Fix(*config.Config, *rule.File) {}

// GenerateRules writes the plan's share for one directory.
func (l *syclLanguage) GenerateRules(args language.GenerateArgs) (result language.GenerateResult) {
	l.ensurePlan(args.Config)
	if omitted, ok := l.plan.omitted[l.plan.ws.Dir(args.Rel)]; ok {
		write.Omissions(args.File, omitted)
	}
	for _, r := range write.Package(args.File, l.plan.targets[args.Rel]) {
		// Gazelle inserts the new rules, and calls Resolve for those with lookups.
		if r.Target.Rule == nil || r.Target.Lookups != nil {
			result.Gen, result.Imports = append(result.Gen, r.Rule), append(result.Imports, r)
		}
	}
	if args.File != nil {
		l.visited = append(l.visited, args.File)
	}
	if s := l.plan.sharing; s != nil {
		s.hideFiles(args)
		result.RelsToIndex = s.included[args.Rel]
	}
	return result
}

// AfterResolvingDeps ends the run with its messages, and carries out
// "gazelle:sycl_unresolved error". Gazelle then writes the files that changed.
func (l *syclLanguage) AfterResolvingDeps(context.Context) {
	if l.plan == nil {
		return
	}
	messages, fatal := l.plan.Messages(l.verbose)
	for _, message := range messages {
		log.Print(message)
	}
	if fatal > 0 {
		stop(fmt.Sprintf(`%s above could not be resolved, which "# gazelle:sycl_unresolved error" forbids; `+
			`do what each message says, or change "error" to "warn"`, report.Count(fatal, "include")))
	}
	for _, f := range l.visited {
		// A missing load is no reason to rewrite a file of another repository, or one that could not be evaluated.
		d := l.plan.ws.Dir(f.Pkg)
		addLoads := d != nil && d.BuildError == nil
		if l.printing || write.Finish(f, addLoads) {
			for _, load := range l.ApparentLoads(l.options.Config.ModuleToApparentName) {
				buildfile.ReserveLoad(f, load.Name)
			}
		}
	}
}
