package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/compiledb"
	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// An object is one compilation of a source.
type object struct {
	source  *scan.File
	command *compiledb.Command
	path    *scan.SearchPath
}

// targets divides the objects among the programs and libraries of the imported build.
// CMake and Meson name those. Of Make only the directory in which it ran is known.
func (im *Import) targets(files *scan.Result) (targets []*group.Preset) {
	type origin struct{ dir, target string }
	var origins []origin
	objects := map[origin][]object{}
	for _, path := range slices.Sorted(maps.Keys(im.commands)) {
		for i, c := range im.commands[path] {
			from, flags := origin{c.Dir, c.Target}, im.Compilations[path][i]
			o := object{files.File(path), c, files.SearchPath(flags.QuoteRoots, flags.Roots)}
			if o.source.Err == scan.ErrSYCLInC {
				continue
			}
			if objects[from] == nil {
				origins = append(origins, from)
			}
			objects[from] = append(objects[from], o)
		}
	}
	for _, from := range origins {
		targets = append(targets, im.targetsOf(from.target, objects[from])...)
	}

	// Programs come first, since their names must follow their files.
	slices.SortStableFunc(targets, func(a, b *group.Preset) int { return int(min(b.Role, 1)) - int(min(a.Role, 1)) })
	// Libraries that would be equal are one. A library that is also an extra of
	// another target differs from one that stands alone, since it is always linked.
	known := map[string]*group.Preset{}
	share := func(p *group.Preset, isExtra bool) *group.Preset {
		key := fmt.Sprintf("%p %s %t", p.SearchPath, p.Command.Options(), isExtra)
		for _, f := range p.Sources {
			key += fmt.Sprintf(" %d", f.ID)
		}
		if known[key] == nil || p.Role != workspace.Library || p.Extras != nil {
			known[key] = p
		}
		return known[key]
	}
	for i, t := range targets {
		for j, extra := range t.Extras {
			t.Extras[j] = share(extra, true)
		}
		if t.Extras == nil {
			targets[i] = share(t, false)
		}
	}
	return targets
}

// targetsOf makes targets of the objects that have one name, or if name is "", that
// Make compiled in one directory.
func (im *Import) targetsOf(name string, objects []object) (targets []*group.Preset) {
	var sources []*scan.File
	compilations := map[*scan.File]int{}
	programs, mains := 0, 0
	for _, o := range objects {
		sources = append(sources, o.source)
		compilations[o.source]++
		if o.source.Role != workspace.Library {
			programs++
		}
		if o.source.HasMain {
			mains++
		}
	}
	conflicts := scan.Conflicts(sources)
	if name != "" && mains <= 1 || programs == 1 && len(conflicts) == 0 && len(compilations) == len(objects) {
		return []*group.Preset{im.oneTarget(name, objects)}
	}
	// Nothing says which programs link which of the other objects. Those that
	// cannot be linked together get a library each, and their symbols decide.
	var rest []object
	for _, o := range objects {
		if f := o.source; f.Role != workspace.Library || f.MainFor != nil || conflicts[f] != nil || compilations[f] > 1 {
			targets = append(targets, im.splitByRule([]object{o})...)
		} else {
			rest = append(rest, o)
		}
	}
	return append(targets, im.splitByRule(rest)...)
}

// splitByRule divides objects into those that can share a rule: they are in one
// package, and are compiled alike.
func (im *Import) splitByRule(objects []object) (presets []*group.Preset) {
	type key struct {
		pkg     *workspace.Dir
		path    *scan.SearchPath
		options string
	}
	byKey := map[key]*group.Preset{}
	for _, o := range objects {
		k := key{o.source.Dir.Package(), o.path, o.command.Options()}
		p := byKey[k]
		if p == nil {
			p = &group.Preset{Command: o.command, SearchPath: o.path}
			byKey[k], presets = p, append(presets, p)
		}
		if p.Role = max(p.Role, o.source.Role); o.source.Role != workspace.Library {
			p.Sources = slices.Insert(p.Sources, 0, o.source) // It gives the target its name.
		} else {
			p.Sources = append(p.Sources, o.source)
		}
		if p.Names = nil; p.Role == workspace.Library && len(p.Sources) > 1 {
			p.Names = []string{im.ws.LibraryNames(k.pkg)[0] + "_sources"}
		}
	}
	return presets
}

// oneTarget returns a target of all the objects. The rule with main, or else the
// largest, is the primary one, and depends on the others.
func (im *Import) oneTarget(name string, objects []object) *group.Preset {
	presets := im.splitByRule(objects)
	weight := func(p *group.Preset) int {
		if slices.ContainsFunc(p.Sources, func(f *scan.File) bool { return f.HasMain }) {
			return len(objects) + 2
		} else if p.Role != workspace.Library {
			return len(objects) + 1
		}
		return len(p.Sources)
	}
	depth := func(p *group.Preset) int { return len(p.Sources[0].Dir.Package().Path) }
	slices.SortStableFunc(presets, func(a, b *group.Preset) int { return cmp.Or(weight(b)-weight(a), depth(a)-depth(b)) })

	primary, base := presets[0], workspace.TargetName(strings.TrimSuffix(name, ".out"))
	for _, extra := range presets[1:] {
		primary.Role, extra.Role = max(primary.Role, extra.Role), workspace.Library
		if primary.Extras = append(primary.Extras, extra); name != "" {
			extra.Names = []string{base + "_part"}
		}
	}
	if name != "" {
		primary.Names = []string{base, base + group.Suffixes[primary.Role]}
	}
	return primary
}
