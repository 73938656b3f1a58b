// Package resolve decides the kind and the dependencies of each target, and which
// rules are written. It is the fourth stage of a run, after package group, and
// package write carries out its Result.
//
// A new rule gets the libraries whose headers it includes, and those that surely
// define what it declares. An existing rule is someone's choice, and may build as
// it is. It gains only a dependency without which it could not compile.
package resolve

import (
	"iter"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// A Result says how to change the build files.
type Result struct {
	// Targets holds the targets whose rules are to be written, by package.
	Targets map[string][]*Target
	// Merge holds directories that must join their parent's package to break a cycle.
	// If there are any, Targets is empty, and the run goes back to package group.
	Merge []*workspace.Dir
	report.Report
}

// A Target is a group.Target with all else that its rule needs.
type Target struct {
	*group.Target
	// SYCL chooses between the sycl_* and cc_* rules.
	SYCL bool
	// Gains and Losses hold changes to the rule's dependencies and flags, by attribute.
	Gains  map[string][]buildfile.Entry
	Losses map[string][]string
	// These say that the attribute of that name must be true.
	RDC, AlwaysLink, TestOnly bool
	// Lookups are the includes that only another language's index can resolve.
	Lookups []Lookup

	// reached holds the files whose includes the target has to satisfy.
	reached []*scan.File
	// uses are the libraries whose headers it includes. links are those that only
	// define its symbols.
	uses  []*Target
	links []link
	// deferred holds the declarations whose library it does not link
	// itself. The programs that link it must; see links.go.
	deferred []*need
	// wanted holds what its includes and links ask for.
	wanted map[label.Label]*dependency
	// uncertain says that it may need more than that, as when an include was not
	// found. Its rule then keeps the dependencies that seem unused.
	uncertain bool
	// sure holds the files that it reaches under no unknown condition, once asked for.
	sure map[*scan.File]bool
	// implements says that it defines what another target declares. usedIndirectly
	// says that some rule includes its headers, and gets it only through another.
	implements, usedIndirectly bool
	// inCycle is the same number for libraries that include each other, or 0.
	inCycle int
	// related says that it is SYCL, or depends on SYCL, or is needed by such a target;
	// see chooseWritten. written says that this language also maintains its rule.
	related, written bool
}

// A Lookup is an include whose header belongs to a rule of gazelle_cc.
type Lookup struct {
	// Name is the header as it is included, and Path its likely place in the workspace.
	Name, Path string
	// Attr is the attribute for the dependency.
	Attr string
	// Root is the entry of includes that is needed if only Path is in the index.
	Root string
	// Problem is what to report if neither is, or nil.
	Problem *report.Problem
}

// Kind returns the rule's kind.
func (t *Target) Kind() string {
	family := "cc_"
	if t.SYCL {
		family = "sycl_"
	}
	return family + [...]string{workspace.Library: "library", workspace.Binary: "binary", workspace.Test: "test"}[t.Role]
}

// IsNew reports whether nobody has chosen the target's dependencies yet: its rule
// is new, or a first import takes it over.
func (t *Target) IsNew() bool { return t.Rule == nil || t.Import != nil && !t.Rule.Imported }

// isGenerated reports whether Gazelle writes the target's rule or seems to have.
func (t *Target) isGenerated() bool { return t.Rule == nil || t.Rule.LooksGenerated || t.Import != nil }

// isImporting reports whether a running import decides about the target.
func (t *Target) isImporting() bool { return t.Import != nil && t.Import.Command != nil }

func (t *Target) isLibrary() bool { return t.Role == workspace.Library }

// servesTests reports whether a target is a test, or may be a fake or a mock.
func (t *Target) servesTests() bool {
	return t.Role == workspace.Test || slices.ContainsFunc(t.Files, (*scan.File).ServesTests)
}

// A resolver is the state of Resolve.
type resolver struct {
	Result
	ws      *workspace.Workspace
	files   *scan.Result
	groups  *group.Result
	targets []*Target // by ID
	byLabel map[label.Label]*Target
	// inProgram says, by ID, whether an existing program links a target.
	inProgram []bool
	// sourcesIn holds the compiled sources of each package.
	sourcesIn map[*workspace.Dir][]*scan.File
	// words counts the identifiers of the files that have been asked about.
	words map[*scan.File]map[string]int
}

// Resolve decides the kind and the dependencies of each target that package group has made.
func Resolve(ws *workspace.Workspace, files *scan.Result, groups *group.Result) *Result {
	r := &resolver{ws: ws, files: files, groups: groups, byLabel: map[label.Label]*Target{}, words: map[*scan.File]map[string]int{}}
	for _, each := range groups.Targets {
		t := &Target{Target: each, SYCL: each.Rule != nil && each.Rule.SYCL}
		r.targets, r.byLabel[t.Label()] = append(r.targets, t), t
	}
	for _, t := range r.targets {
		t.SYCL = t.SYCL || r.needsSYCLRule(t)
		r.findUses(t)
	}
	questions := r.findLinks()
	r.chooseWritten(questions)
	if r.findCycles(); r.Merge != nil {
		return &r.Result
	}

	r.inProgram = r.graph(r.listed).Reach(func(id int) bool { return !r.targets[id].isLibrary() })
	for _, t := range r.targets {
		if t.related {
			r.collectDeps(t)
		}
	}
	for _, t := range r.targets {
		if t.written && t.Rule != nil {
			r.removeUnused(t)
		}
	}
	r.Targets = map[string][]*Target{}
	for _, t := range r.targets {
		if t.written {
			r.addDeps(t)
			r.Targets[t.Package.Path] = append(r.Targets[t.Package.Path], t)
		}
	}
	r.reportLinks(questions)
	r.reportFiles()
	return &r.Result
}

// needsSYCLRule reports whether a target that is no sycl_* rule has to become one.
func (r *resolver) needsSYCLRule(t *Target) bool {
	switch {
	case t.HoldsImportedHeaders() || !t.Editable() || t.Rule != nil && (t.Rule.Wrapped || t.Rule.HasOwnSYCL && !t.isImporting()):
		return false
	case t.isImporting():
		return t.Import.Command.SYCL
	case t.Rule == nil:
		return slices.ContainsFunc(t.Files, func(f *scan.File) bool { return f.SYCL && f.Kind != workspace.CSource })
	}
	// The C++ compiler can build SYCL host code, if it gets the headers.
	return slices.ContainsFunc(t.Sources, func(f *scan.File) bool {
		return f.NeedsSYCL == cpp.Yes && f.Kind != workspace.CSource && t.alwaysCompiles(f) && (f.Launches || !r.hasRuntime(t.Rule))
	})
}

// alwaysCompiles reports whether a file is a source of t outside any select().
func (t *Target) alwaysCompiles(f *scan.File) bool {
	inSelect := func(m workspace.Member) bool { return m.Conditional && m.Path == f.Path }
	return slices.Contains(t.Sources, f) && (t.Rule == nil || !slices.ContainsFunc(t.Rule.Members, inSelect))
}

// hasRuntime reports whether a rule may get the SYCL headers from a dependency.
func (r *resolver) hasRuntime(rule *workspace.Rule) bool {
	isRuntime := func(l label.Label) bool {
		return r.ws.MayProvideAnything(l) && strings.Contains(strings.ToLower(l.String()), "sycl") ||
			l.Pkg == "sycl" && l.Name == "runtime" || l.Pkg == "sycl/lib" && strings.HasPrefix(l.Name, "one")
	}
	return r.ws.HasUnknownDeps(rule) || r.ws.Outside(rule).Has(isRuntime) || r.ws.Sees(rule, func(dep *workspace.Rule) bool {
		t := r.byLabel[dep.Label()]
		return dep.HasOwnSYCL || dep.SYCL && (t == nil || !t.Obsolete)
	})
}

// findUses finds the files that a target has to satisfy, and the libraries that
// they include. Imported libraries of headers have no dependencies, so their files
// count as those of each target that reaches them.
func (r *resolver) findUses(t *Target) {
	if t.HoldsImportedHeaders() {
		return
	}
	t.reached = slices.Clip(t.Files)
	var seen map[*scan.File]bool
	for i := 0; i < len(t.reached); i++ {
		for _, inc := range t.reached[i].Includes {
			if !r.applies(inc, t, t.reached[i]) {
				continue
			}
			if used := r.libraryFor(t, inc); used != nil {
				t.uses = append(t.uses, used)
			}
			if inc.File != nil && (t.Import != nil || r.groups.Library(inc.File).HoldsImportedHeaders()) {
				if seen == nil {
					seen = setOf(t.reached)
				}
				if !seen[inc.File] {
					seen[inc.File], t.reached = true, append(t.reached, inc.File)
				}
			}
		}
	}
	t.uses = distinct(t.uses)
}

// applies reports whether an entry of f.Includes holds for a target. One #include has several
// entries if the include paths of different rules lead to different files.
func (r *resolver) applies(inc scan.Include, t *Target, f *scan.File) bool {
	return inc.Scopes == nil || slices.ContainsFunc(inc.Scopes, func(s scan.Scope) bool {
		if t.Import != nil {
			return s.Path == t.Import.SearchPath
		}
		return r.groups.Library(f).HoldsImportedHeaders() || s.Path == nil && (s.Rule == nil || s.Rule == t.Rule || t.Rule == nil)
	})
}

// A site is an include and the file that has it.
type site struct {
	from *scan.File
	scan.Include
}

// sites yields the includes that a target has to satisfy.
func (r *resolver) sites(t *Target) iter.Seq[site] {
	return func(yield func(site) bool) {
		for _, f := range t.reached {
			for _, inc := range f.Includes {
				if r.applies(inc, t, f) && !yield(site{f, inc}) {
					return
				}
			}
		}
	}
}

// libraryFor returns the one other library that an include of t leads to, or nil.
func (r *resolver) libraryFor(t *Target, inc scan.Include) (used *Target) {
	if inc.Override != nil {
		used = r.byLabel[*inc.Override]
	} else if libraries := r.providers(t, inc.File); len(libraries) == 1 {
		used = libraries[0]
	}
	if used == t {
		return nil
	}
	return used
}

// providers returns the libraries among which t has to choose in order to include
// f. There are none if t holds the file itself, or if f is nil.
func (r *resolver) providers(t *Target, f *scan.File) []*Target {
	if f == nil {
		return nil
	}
	first := r.groups.Library(f)
	if first == nil || r.groups.Holds(t.Target, f) && !first.HoldsImportedHeaders() {
		return nil
	} else if len(r.groups.Holders[f.ID]) == 1 || first.HoldsImportedHeaders() {
		return []*Target{r.targets[first.ID]}
	}
	var all, exporters []*Target
	for _, h := range r.groups.Holders[f.ID] {
		if h.Role == workspace.Library {
			if all = append(all, r.targets[h.ID]); h.Exports {
				exporters = append(exporters, r.targets[h.ID])
			}
		}
	}
	if chosen := r.alreadyLinked(t, all); chosen != nil {
		return []*Target{chosen}
	} else if exporters != nil {
		all = exporters
	}
	return prefer(all, func(library *Target) bool { _, ok := r.labelFor(t, library); return ok })
}

// alreadyLinked returns the nearest of some libraries that t's rule already links, or nil.
func (r *resolver) alreadyLinked(t *Target, libraries []*Target) (found *Target) {
	if slices.ContainsFunc(libraries, func(library *Target) bool { return library.Rule != nil }) {
		r.ws.Links(t.Rule, func(rule *workspace.Rule) bool {
			if i := slices.IndexFunc(libraries, func(library *Target) bool { return library.Rule == rule }); i >= 0 {
				found = libraries[i]
			}
			return found != nil
		})
	}
	return found
}

// listed returns the targets that t's rule lists, unless an import replaces them.
func (r *resolver) listed(t *Target) (deps []*Target) {
	if !t.IsNew() {
		for _, dep := range t.Rule.Deps {
			if other := r.byLabel[dep.Label]; other != nil {
				deps = append(deps, other)
			}
		}
	}
	return deps
}

// successors returns all that t depends on, or will.
func (r *resolver) successors(t *Target) []*Target {
	all := append(r.listed(t), t.uses...)
	for _, l := range t.links {
		all = append(all, l.library)
	}
	if t.Import != nil {
		for _, extra := range t.Import.Extras {
			all = append(all, r.targets[extra.ID])
		}
	}
	return all
}

func (r *resolver) graph(successors func(*Target) []*Target) graph.Graph {
	g := make(graph.Graph, len(r.targets))
	for id, t := range r.targets {
		for _, next := range successors(t) {
			g[id] = append(g[id], next.ID)
		}
	}
	return g
}

// chooseWritten decides which rules to write: those of packages with SYCL, the
// plain ones that use them, and all that either needs or may choose from.
func (r *resolver) chooseWritten(questions []question) {
	needs := r.graph(r.successors)
	for _, q := range questions {
		for _, library := range q.candidates {
			needs[q.program.ID] = append(needs[q.program.ID], library.ID)
		}
	}
	hasSYCL := map[*workspace.Dir]bool{}
	for _, t := range r.targets {
		if t.SYCL || slices.ContainsFunc(t.Files, func(f *scan.File) bool { return f.NeedsSYCL != cpp.No }) {
			hasSYCL[t.Package] = true
		}
	}
	usesSYCL := needs.Reversed().Reach(func(id int) bool { return r.targets[id].SYCL })
	related := needs.Reach(func(id int) bool {
		t := r.targets[id]
		// A lazy run cannot see who needs a library that it once wrote.
		return usesSYCL[id] || t.Import != nil || hasSYCL[t.Package] || t.Package.Settings.AllPlain ||
			t.Rule != nil && (t.Rule.Replaced || r.ws.Lazy() && t.Rule.LooksGenerated && t.isLibrary())
	})
	for id, t := range r.targets {
		if r.ws.BesideCC {
			// Sharing the new files of a directory would risk two rules of one name.
			t.SYCL = t.SYCL || t.Rule == nil && (hasSYCL[t.Package] || t.Import != nil)
		}
		t.related = related[id]
		t.written = t.related && t.Editable() && (t.SYCL || !r.ws.BesideCC)
	}
}

// warn reports a problem of a target, if its rule is being written.
func (r *resolver) warn(t *Target, kind report.Kind, place, format string, args ...any) {
	if t.written && t.Package.Updated {
		r.Warn(kind, place, format, args...)
	}
}

func (t *Target) gain(attr string, entry buildfile.Entry) {
	if t.Gains == nil {
		t.Gains = map[string][]buildfile.Entry{}
	}
	byValue := func(a, b buildfile.Entry) int { return strings.Compare(a.Value, b.Value) }
	if i, found := slices.BinarySearchFunc(t.Gains[attr], entry, byValue); !found {
		t.Gains[attr] = slices.Insert(t.Gains[attr], i, entry)
	}
}

func (t *Target) lose(attr, value string) {
	if t.Losses == nil {
		t.Losses = map[string][]string{}
	}
	t.Losses[attr] = append(t.Losses[attr], value)
}

func distinct(targets []*Target) []*Target {
	slices.SortFunc(targets, func(a, b *Target) int { return a.ID - b.ID })
	return slices.Compact(targets)
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// prefer returns the items that fit, or all of them if none does.
func prefer[T any](items []T, fits func(T) bool) []T {
	if kept := filter(items, fits); kept != nil {
		return kept
	}
	return items
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

func labelsOf(targets []*Target) string {
	var labels []string
	for _, t := range targets {
		labels = append(labels, t.Label().String())
	}
	return strings.Join(labels, ", ")
}
