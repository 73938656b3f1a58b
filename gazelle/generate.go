package gazelle

import (
	"log"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/directive"
	"github.com/rulessycl/rules_sycl/gazelle/internal/project"
)

// A binding ties a target to the rule that will be written for it.
type binding struct {
	target *project.Target
	rule   *rule.Rule
	file   *rule.File // nil if the package is new
}

func (*syclLanguage) Fix(*config.Config, *rule.File) {}

// GenerateRules creates, edits and deletes the rules of one directory.
func (l *syclLanguage) GenerateRules(args language.GenerateArgs) (result language.GenerateResult) {
	if l.project == nil {
		_, l.options.BesideCC = args.Config.Exts[ccLanguage]
		var err error
		if l.project, err = project.Load(l.options); err != nil {
			stop(err)
		}
	}
	for _, warning := range l.project.Warnings(args.Rel) {
		log.Print(warning)
	}

	existing := map[string]*rule.Rule{}
	if args.File != nil {
		for _, r := range args.File.Rules {
			existing[r.Name()] = r
		}
	}
	var formerKinds []string
	for _, t := range l.project.Targets(args.Rel) {
		b := binding{t, existing[t.Name], args.File}
		isNew := b.rule == nil
		switch {
		case isNew:
			b.rule = newRule(t, args.File)
		case t.Obsolete:
			formerKinds = append(formerKinds, b.rule.Kind())
			buildfile.Delete(args.File, b.rule)
			continue
		case t.ChangesKind():
			formerKinds = append(formerKinds, b.rule.Kind())
			b.rule.SetKind(t.Kind())
		}
		b.writeFiles()
		b.writeOptions()
		if !t.SYCL {
			l.writeDeps(b, nil) // Gazelle has no resolver for this kind.
		}
		if isNew || t.SYCL {
			result.Gen, result.Imports = append(result.Gen, b.rule), append(result.Imports, b)
		}
	}
	if formerKinds != nil {
		buildfile.DropUnusedLoads(args.File, formerKinds)
	}
	if args.File != nil && len(l.project.Targets(args.Rel)) > 0 {
		for _, load := range l.ApparentLoads(args.Config.ModuleToApparentName) {
			buildfile.ReserveLoad(args.File, load.Name)
		}
	}
	if l.options.BesideCC {
		result.RelsToIndex = l.project.IncludedDirs(args.Rel)
		l.claimFiles(args)
	}
	return result
}

func newRule(t *project.Target, f *rule.File) *rule.Rule {
	r := rule.NewRule(t.Kind(), t.Name)
	if t.TestMain {
		r.SetAttr("testonly", true)
	}
	if t.Role == project.Library && (f == nil || !f.HasDefaultVisibility()) {
		r.SetAttr("visibility", []string{"//visibility:public"})
	}
	return r
}

func (b binding) writeFiles() {
	for _, attr := range project.FileAttrs {
		buildfile.Edit(b.rule, attr, b.target.Add[attr], func(entry string, _ bool) bool {
			return slices.Contains(b.target.Remove[attr], entry)
		})
	}
}

// writeOptions only adds and replaces: a value that no directive asks for may
// have been written by hand.
func (b binding) writeOptions() {
	t, settings := b.target, b.target.Settings()
	if t.NeedsRootPath {
		buildfile.Edit(b.rule, "copts", []string{"-I."}, nil)
	}
	for _, define := range settings.Defines {
		b.writeDefine(define)
	}
	if !t.SYCL {
		return
	}
	if t.RDC && b.rule.Attr("rdc") == nil {
		buildfile.Set(b.rule, "rdc", true)
	}
	for _, attr := range directive.ArchitectureAttrs {
		if values := settings.Architectures[attr]; values != nil {
			b.setList(attr, values)
		}
	}
	if settings.JIT != nil && (b.rule.Attr("jit") == nil || buildfile.IsConstant(b.rule, "jit")) {
		buildfile.Set(b.rule, "jit", *settings.JIT)
	}
}

// writeDefine adds a macro to defines, in place of another value for it.
func (b binding) writeDefine(define string) {
	entry := buildfile.Word(define)
	isSameMacro := func(other string) bool { return directive.MacroName(other) == directive.MacroName(define) }
	for _, e := range buildfile.Read(b.file, b.rule, "defines").Entries {
		if e.Value == entry || isSameMacro(e.Value) && !e.Removable {
			return
		}
	}
	buildfile.Edit(b.rule, "defines", []string{entry}, func(other string, _ bool) bool { return isSameMacro(other) })
}

// setList makes an attribute hold values, unless it is computed.
func (b binding) setList(attr string, values []string) {
	if b.rule.Attr(attr) == nil {
		buildfile.Set(b.rule, attr, values)
	} else if buildfile.IsConstant(b.rule, attr) {
		buildfile.Edit(b.rule, attr, b.missing(attr, values), func(entry string, _ bool) bool { return !slices.Contains(values, entry) })
	}
}

// missing returns the values that an attribute does not hold.
func (b binding) missing(attr string, values []string) []string {
	present := buildfile.Read(b.file, b.rule, attr).Values()
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return slices.Contains(present, value) })
}
