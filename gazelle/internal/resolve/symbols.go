package resolve

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/graph"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// This file matches declarations with the sources that define them. An #include
// alone does not show that a header in one library is implemented in another.

// A need is a declaration whose definition does not come with its file.
type need struct {
	file   *scan.File
	symbol *cpp.Symbol
	// definers are the targets that define it.
	definers []*Target
	// included says that their sources include the declaration. If not, they only
	// have a symbol of the same scope, name and parameters.
	included bool
	// instances says that the definers hold different instances of a template, so
	// that a program may need all of them.
	instances bool
	// external says that kernels may use it, as with SYCL_EXTERNAL.
	external bool
}

// A definition is a symbol in a file that is compiled.
type definition struct {
	file   *scan.File
	symbol *cpp.Symbol
}

// findNeeds returns the needs of each file, by its ID.
func (r *resolver) findNeeds() [][]*need {
	var all []*need
	definitions := map[string]map[*scan.File][]definition{} // by word, for the words of the needs
	defined, known := map[scan.Identity]bool{}, map[*cpp.Symbol]bool{}
	for _, t := range r.targets {
		r.definitionsOf(t, defined)
		for _, f := range t.Files {
			for _, sym := range f.Facts.Symbols {
				external := sym.Markers != "" && r.isExternal(f, sym)
				t.RDC = t.RDC || external && sym.Linkage == cpp.Defined && t.IsNew() && t.isLibrary() && f.Compiled()
				if sym.Linkage != cpp.Declared || known[sym] || defined[scan.IdentityOf(sym)] && !external {
					continue
				}
				all, known[sym] = append(all, &need{file: f, symbol: sym, external: external}), true
				for _, word := range []string{sym.Word(), classOf(sym).Name} {
					if definitions[word] == nil {
						definitions[word] = map[*scan.File][]definition{}
					}
				}
			}
		}
	}
	for _, f := range r.files.Files {
		for _, sym := range f.Facts.Symbols {
			if byFile := definitions[sym.Word()]; byFile != nil && sym.Linkage == cpp.Defined && (f.Kind.IsSource() || sym.Instance) {
				byFile[f] = append(byFile[f], definition{f, sym})
			}
		}
	}

	needs := make([][]*need, len(r.files.Files))
	var users includers
	for _, n := range all {
		if users.header != n.file {
			users = includers{header: n.file}
		}
		if r.findDefiners(n, definitions, &users); n.definers != nil {
			needs[n.file.ID] = append(needs[n.file.ID], n)
		}
	}
	return needs
}

// definitionsOf replaces the contents of a set with what a target and its extras define.
func (r *resolver) definitionsOf(t *Target, defined map[scan.Identity]bool) {
	clear(defined)
	files := t.Files
	if primary := r.primary(t); primary.Import != nil {
		files = slices.Concat(files, primary.Files)
		for _, extra := range primary.Import.Extras {
			files = append(files, extra.Files...)
		}
	}
	for _, f := range files {
		for _, sym := range f.Facts.Symbols {
			if sym.Linkage == cpp.Defined && !sym.Template {
				defined[scan.IdentityOf(sym)] = true
			}
		}
	}
}

// primary returns the target of which t is an extra, or else t.
func (r *resolver) primary(t *Target) *Target {
	if t.Import != nil && t.Import.Primary != nil {
		return r.targets[t.Import.Primary.ID]
	}
	return t
}

// isExternal reports whether kernels in other files may use a symbol of f.
func (r *resolver) isExternal(f *scan.File, sym *cpp.Symbol) bool {
	return f.SYCL && slices.ContainsFunc(strings.Fields(sym.Markers), func(marker string) bool {
		return r.files.ExternalMacros[marker] || marker == cpp.DeviceGlobal && sym.Linkage == cpp.Declared
	})
}

// classOf returns the scope of a symbol. If that is a class template, an explicit
// instance of the class defines the symbol.
func classOf(sym *cpp.Symbol) *cpp.Symbol {
	class, _, _ := strings.Cut(sym.Name, "::")
	return &cpp.Symbol{Name: class, Outer: sym.Outer}
}

// includers finds the files that include a header, directly or not.
type includers struct {
	header *scan.File
	all    map[*scan.File]bool // made on demand
}

// among returns the definitions in those files.
func (in *includers) among(byFile map[*scan.File][]definition) (found []definition) {
	const few = 32
	direct := len(byFile) <= few
	for f, own := range byFile {
		if direct = direct && slices.ContainsFunc(f.Includes, func(inc scan.Include) bool { return inc.File == in.header }); !direct {
			break
		}
		found = append(found, own...)
	}
	if direct {
		return found // This common case needs no search.
	}
	if found = nil; in.all == nil {
		includedBy := func(f *scan.File) []*scan.File { return f.IncludedBy }
		in.all = setOf(slices.Collect(graph.Walk([]*scan.File{in.header}, includedBy)))
	}
	// Going through the smaller of the two sets keeps a common name cheap.
	candidates := maps.Keys(in.all)
	if len(byFile) < len(in.all) {
		candidates = maps.Keys(byFile)
	}
	for f := range candidates {
		if in.all[f] {
			found = append(found, byFile[f]...)
		}
	}
	return found
}

// findDefiners sets the targets that define a need. Sources that include the
// declaration count first, and failing those, any that define the same name.
func (r *resolver) findDefiners(n *need, definitions map[string]map[*scan.File][]definition, users *includers) {
	sym, class := n.symbol, classOf(n.symbol)
	found := filter(users.among(definitions[sym.Word()]), func(d definition) bool { return scan.Fits(d.symbol, sym) })
	n.instances = sym.Template
	if class.Name != sym.Name {
		instances := filter(users.among(definitions[class.Name]), func(d definition) bool { return d.symbol.Instance && scan.Fits(d.symbol, class) })
		found, n.instances = append(found, instances...), n.instances || instances != nil
	}
	if !n.instances {
		// Types may be spelled in several ways, so parameters only break ties.
		found = prefer(found, func(d definition) bool { return d.symbol.Signature == sym.Signature })
	}
	if n.included = found != nil; !n.included {
		found = r.definitionsByName(n, definitions[sym.Word()])
	}
	definerOf := map[scan.Identity]*Target{}
	for _, d := range found {
		for _, t := range r.targetsCompiling(d.file) {
			// If two targets define the same instance, a program cannot link them all.
			if other := definerOf[scan.IdentityOf(d.symbol)]; other != nil && other != t && d.symbol.Arguments != 0 {
				n.instances = false
			}
			definerOf[scan.IdentityOf(d.symbol)], n.definers = t, append(n.definers, r.primary(t))
			t.RDC = t.RDC || n.external && t.IsNew() && t.isLibrary()
			t.implements = t.implements || !r.groups.Holds(t.Target, n.file)
		}
	}
	n.definers = distinct(n.definers)
}

// definitionsByName returns the definitions that agree with a declaration which none of
// them includes. Of a very common name, only those in its own package count.
func (r *resolver) definitionsByName(n *need, byFile map[*scan.File][]definition) (found []definition) {
	const many = 32
	files := maps.Keys(byFile)
	if len(byFile) > many {
		files = slices.Values(r.sourcesIn[n.file.Dir.Package()])
	}
	for f := range files {
		found = append(found, filter(byFile[f], func(d definition) bool {
			own, wanted := d.symbol, n.symbol
			return own.Variable == wanted.Variable && own.Outer == wanted.Outer && own.Name == wanted.Name && (own.Signature == wanted.Signature || wanted.Template && own.Template)
		})...)
	}
	return found
}

// targetsCompiling returns the targets that compile a file, by itself or as part of a
// source that includes it.
func (r *resolver) targetsCompiling(f *scan.File) (targets []*Target) {
	for _, source := range append([]*scan.File{f}, f.IncludedBy...) {
		for _, h := range r.groups.Holders[source.ID] {
			if slices.Contains(h.Sources, source) {
				targets = append(targets, r.targets[h.ID])
			}
		}
	}
	return targets
}

// mentions reports whether a target's files or a need's own file use its name,
// beyond declaring it.
func (r *resolver) mentions(t *Target, n *need) bool {
	word := n.symbol.Word()
	return slices.ContainsFunc(append([]*scan.File{n.file}, t.Files...), func(f *scan.File) bool {
		if r.words[f] == nil && f.Outline != nil {
			text, _ := os.ReadFile(filepath.Join(r.ws.Config.RepoRoot, f.Path)) // It has just been read.
			r.words[f] = cpp.CountWords(string(text))
		}
		uses := r.words[f][word]
		for _, sym := range f.Facts.Symbols {
			if uses > 0 && sym.Word() == word {
				uses--
			}
		}
		return uses > 0
	})
}

// isC reports whether a need has C linkage, so that the system's libraries may define it too.
func (n *need) isC() bool {
	hasC := func(t *Target) bool {
		return slices.ContainsFunc(t.Sources, func(f *scan.File) bool { return f.Kind == workspace.CSource })
	}
	return n.symbol.ExternC || n.file.Kind == workspace.CSource || slices.ContainsFunc(n.definers, hasC)
}
