// Package workspace describes a tree as it is before Gazelle changes it: its
// directories, the directives in force in each, and the rules that its build
// files declare. It is the first stage of a run, and reads no source.
//
// A lazy run is one with Gazelle's flag -index=lazy or -index=none. It reads only the
// directories to update and those that they lead to, so a directory is read when it
// is first asked for. An import is a run of gazelle:sycl_compile_commands, which
// package importer carries out.
package workspace

import (
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/bazelbuild/bazel-gazelle/walk"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/ccindex"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/directive"
)

// LanguageName is the language's name in -lang and gazelle:resolve.
const LanguageName = "sycl"

// Options describe one run of Gazelle.
type Options struct {
	// Config is Gazelle's configuration before any directive is applied.
	Config *config.Config
	// Update holds the directories whose build files will be written, along
	// with their subdirectories if Recursive is set.
	Update    []string
	Recursive bool
	// BesideCC says that the same Gazelle also runs gazelle_cc, which then writes the cc_* rules.
	BesideCC bool
}

// A Workspace is the tree below Config.RepoRoot. All paths are relative to that.
// It can be used only during Gazelle's walk, whose cache of directories it reads.
type Workspace struct {
	Options
	// Imports are the directories read so far that have gazelle:sycl_compile_commands.
	Imports []*Dir
	// BazelrcMacros holds the macros that a flag in .bazelrc may define.
	BazelrcMacros map[string]bool

	dirs   map[string]*Dir
	rules  map[label.Label]*Rule
	listed map[string][]*Rule // by the path of a file
	// namedFromAbove holds the directories whose files a rule above them names.
	namedFromAbove map[string]bool
	reserved       map[string]bool // by path; see Reserved
	module         moduleFile
	// flagValues holds the labels that .bazelrc gives to each label_flag.
	flagValues map[label.Label][]string

	evaluator buildfile.Evaluator
	indexes   map[string]ccindex.Index
	// indexed holds the libraries that those indexes name.
	indexed map[label.Label]bool
	protos  map[protoOutput][]label.Label
	// inherited has a key for each macro in any rule's defines. The value caches InheritedMacro.
	inherited map[string]map[*Rule]cpp.Macro
	errs      []error
}

// Open reads the whole workspace, or in a lazy run the directories to update.
func Open(opts Options) *Workspace {
	w := &Workspace{
		Options:        opts,
		dirs:           map[string]*Dir{},
		rules:          map[label.Label]*Rule{},
		listed:         map[string][]*Rule{},
		namedFromAbove: map[string]bool{},
		reserved:       map[string]bool{},
		evaluator:      buildfile.Evaluator{Root: opts.Config.RepoRoot},
		indexes:        map[string]ccindex.Index{},
		indexed:        map[label.Label]bool{},
		protos:         map[protoOutput][]label.Label{},
		inherited:      map[string]map[*Rule]cpp.Macro{},
	}
	if opts.Config.RepoName != "rules_sycl" {
		w.evaluator.Module = opts.Config.RepoName
	}
	w.readModule()
	w.readBazelrc()
	w.VisitWanted(func(*Dir) {})
	return w
}

// Err returns the mistakes in the directives read so far. A run must not go on
// without a directive, since that could rewrite many rules.
func (w *Workspace) Err() error { return errors.Join(w.errs...) }

// Lazy reports whether the run reads only what the updated directories lead to.
func (w *Workspace) Lazy() bool { return w.Config.IndexLazy || !w.Config.IndexLibraries }

// A Dir is a directory of the workspace.
type Dir struct {
	Path   string
	Parent *Dir
	// DirInfo lists its files and subdirectories. File is its build file, or nil.
	walk.DirInfo
	inheritance

	// Rules are the C++ rules and aliases of its build file.
	Rules []*Rule
	// BuildError says why the build file could not be evaluated.
	BuildError error
	// Updated says that Gazelle writes its build file in this run.
	Updated bool
	// Ignored says that the build file has gazelle:ignore, or a syntax error.
	Ignored bool
	// JoinsParent says that its files belong to its parent's package.
	JoinsParent bool
	// Imported says that an import decides which of its sources are compiled.
	// Package importer sets it.
	Imported bool

	// subdirsJoin says that no directory below it becomes a package, as below include/.
	subdirsJoin bool
	others      otherRules
}

// inheritance holds the effect of directives. A run looks ahead of Gazelle's
// walk, so it applies those of Gazelle's own directives that matter to it.
type inheritance struct {
	Settings *directive.Settings
	// overrides holds gazelle:resolve, if there is any.
	overrides *config.Config
	// mapped and aliased give the kind of rule that a macro stands for.
	mapped, aliased map[string]string
	updateOnly      bool
	// otherLanguages says that -lang or gazelle:lang leaves this language out.
	otherLanguages bool
}

// Package returns the directory whose package holds d's files.
func (d *Dir) Package() *Dir {
	for d.JoinsParent {
		d = d.Parent
	}
	return d
}

// Writable reports whether this language may write rules in d.
func (d *Dir) Writable() bool { return d.Settings.Generate && !d.Ignored && !d.otherLanguages }

// TakesFiles reports whether files may be added to the rules of a package. That
// needs certainty about the files that they list already.
func (d *Dir) TakesFiles() bool {
	return d.Writable() && d.BuildError == nil && !slices.ContainsFunc(d.Rules, func(r *Rule) bool { return r.UnknownFiles })
}

// HasSubdir reports whether d has a subdirectory that Gazelle does not exclude.
func (d *Dir) HasSubdir(name string) bool {
	_, found := slices.BinarySearch(d.Subdirs, name)
	return found
}

// HasFile reports whether d has a file that Gazelle does not exclude.
func (d *Dir) HasFile(name string) bool {
	_, found := slices.BinarySearch(d.RegularFiles, name)
	return found
}

// Contains reports whether other is d or lies below it.
func (d *Dir) Contains(other *Dir) bool {
	return d.Path == "" || d == other || strings.HasPrefix(other.Path, d.Path+"/")
}

// Dir returns a directory. The result is nil if the directory is missing or
// excluded, or belongs to another repository.
func (w *Workspace) Dir(rel string) *Dir {
	if d, ok := w.dirs[rel]; ok {
		return d
	}
	d := &Dir{Path: rel, Updated: slices.Contains(w.Update, rel)}
	parent, name := Split(rel)
	if rel == "" {
		d.Settings, d.otherLanguages = directive.Default(), excludesSYCL(w.Config.Langs)
	} else {
		if d.Parent = w.Dir(parent); d.Parent == nil || !d.Parent.HasSubdir(name) {
			return nil
		}
		d.inheritance = d.Parent.inheritance
		d.Updated = d.Updated || w.Recursive && d.Parent.Updated
	}
	var err error
	d.DirInfo, err = walk.GetDirInfo(rel)
	d.Ignored = err != nil // Gazelle reports it.
	if rel != "" && w.isRepository(d) {
		w.dirs[rel] = nil
		return nil
	}
	w.dirs[rel] = d

	switch {
	case d.File != nil:
		w.applyDirectives(d)
		w.loadIndexes(d)
		w.readBuildFile(d)
	case d.Parent != nil && !d.Ignored:
		conventional := name == "include" || name == "src" && d.Parent.HasSubdir("include")
		d.subdirsJoin = d.Parent.subdirsJoin || d.updateOnly || conventional && !d.Parent.Package().Ignored
		d.JoinsParent = d.subdirsJoin || w.namedFromAbove[rel]
	}
	return d
}

// Subdirs returns the subdirectories of d that belong to the workspace.
func (w *Workspace) Subdirs(d *Dir) (subdirs []*Dir) {
	for _, name := range d.Subdirs {
		if sub := w.Dir(Join(d.Path, name)); sub != nil {
			subdirs = append(subdirs, sub)
		}
	}
	return subdirs
}

// Visit calls fn for d and all directories below it.
func (w *Workspace) Visit(d *Dir, fn func(*Dir)) {
	fn(d)
	for _, sub := range w.Subdirs(d) {
		w.Visit(sub, fn)
	}
}

// VisitWanted calls fn for all directories, or in a lazy run for those to update.
func (w *Workspace) VisitWanted(fn func(*Dir)) {
	if !w.Lazy() {
		w.Visit(w.Dir(""), fn)
		return
	}
	for _, rel := range w.Update {
		if d := w.Dir(rel); d != nil && w.Recursive {
			w.Visit(d, fn)
		} else if d != nil {
			fn(d)
		}
	}
}

// Locate returns the directory of a file, or nil if there is no such file. For a
// file that a rule generates, it returns the package of that rule.
func (w *Workspace) Locate(file string) (d *Dir, generated bool) {
	rel, name := Split(file)
	if d = w.Dir(rel); d != nil && d.HasFile(name) {
		return d, false
	}
	// A rule may put its outputs in a directory that does not exist.
	for d == nil || d.File == nil && rel != "" {
		rel, _ = Split(rel)
		d = w.Dir(rel)
	}
	if len(d.GenFiles) == 0 || !slices.Contains(d.GenFiles, d.Relative(file)) {
		return nil, false
	}
	return d, true
}

// BuildFilePath returns the path of a directory's build file, or of the one that Gazelle would create there.
func (w *Workspace) BuildFilePath(d *Dir) string {
	if d.File == nil {
		return Join(d.Path, w.Config.DefaultBuildFileName())
	}
	return Join(d.Path, path.Base(d.File.Path))
}

// IsDir reports whether a directory exists, even if Dir does not return it.
func (w *Workspace) IsDir(rel string) bool {
	info, err := os.Stat(path.Join(w.Config.RepoRoot, rel))
	return err == nil && info.IsDir()
}

// applyDirectives applies the directives in the build file of d: this
// language's, and those of Gazelle's own that affect it.
func (w *Workspace) applyDirectives(d *Dir) {
	var err error
	if d.Settings, err = d.Settings.Apply(d.Path, d.File, w.IsDir); err != nil {
		w.errs = append(w.errs, err)
	}
	if d.Settings.Import != nil && d.Settings.Import.Dir == d.Path {
		w.Imports = append(w.Imports, d)
	}
	var overrides []rule.Directive
	for _, each := range d.File.Directives {
		switch words := strings.Fields(each.Value); {
		case each.Key == "ignore":
			d.Ignored = true
		case each.Key == "generation_mode":
			d.updateOnly = each.Value == "update_only"
		case each.Key == "lang":
			d.otherLanguages = each.Value != "" && excludesSYCL(strings.Split(each.Value, ","))
		case each.Key == "map_kind" && len(words) == 3:
			d.mapped = with(d.mapped, words[1], words[0])
		case each.Key == "alias_kind" && len(words) == 2:
			d.aliased = with(d.aliased, words[0], words[1])
		case strings.HasPrefix(each.Key, "resolve") && (len(words) == 3 || len(words) == 4):
			overrides = append(overrides, each)
		}
	}
	if overrides != nil {
		var configurer resolve.Configurer
		if d.overrides == nil {
			d.overrides = config.New()
			configurer.RegisterFlags(nil, "", d.overrides)
		}
		d.overrides = d.overrides.Clone()
		configurer.Configure(d.overrides, d.Path, &rule.File{Directives: overrides})
	}
}

// Override returns the label that gazelle:resolve gives for a header, or nil. A
// directive written for gazelle_cc serves too.
func (w *Workspace) Override(d *Dir, header string) *label.Label {
	if d.overrides != nil {
		for _, lang := range []string{LanguageName, "cc"} {
			if l, ok := resolve.FindRuleWithOverride(d.overrides, resolve.ImportSpec{Lang: lang, Imp: header}, lang); ok {
				local := w.Local(l)
				return &local
			}
		}
	}
	return nil
}

func excludesSYCL(languages []string) bool {
	return len(languages) > 0 && !slices.Contains(languages, LanguageName)
}

// with returns a copy of m with one more entry.
func with(m map[string]string, key, value string) map[string]string {
	extended := map[string]string{}
	maps.Copy(extended, m)
	extended[key] = value
	return extended
}
