package convert

import (
	"maps"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmake"
)

// A headerSet is the headers that one rule lists. The rule is either that of a unit, or a header
// library: a cc_library with no sources, which holds the headers that belong to no single unit.
type headerSet struct {
	pkg, name string
	files     []string
	// users are the units whose compilers see these headers.
	users map[*unit]bool
	// includes are the directories that the rule puts on the include path of all those.
	includes []string
}

// assignHeaders gives each header to one rule, and each include directory to the rules that can pass it on.
func (c *converter) assignHeaders() {
	includers := map[string][]*unit{}
	for _, t := range c.targets {
		for _, u := range t.units {
			u.ownHeaders = headerSet{pkg: t.pkg, users: map[*unit]bool{}}
			u.ownHeaders.addUser(u)
			for _, header := range u.headers {
				includers[header] = append(includers[header], u)
			}
		}
	}
	owners := map[string]*headerSet{}
	for _, header := range slices.Sorted(maps.Keys(includers)) {
		owners[header] = c.ownerOf(header, includers[header])
		owners[header].files = append(owners[header].files, header)
	}
	for _, t := range c.targets {
		for _, u := range t.units {
			for _, header := range u.headers {
				if set := owners[header]; set.name != "" && !slices.Contains(u.headerLibraries, set) {
					u.headerLibraries = append(u.headerLibraries, set)
					set.addUser(u)
				}
			}
		}
	}
	for _, t := range c.targets {
		for _, u := range t.units {
			for _, set := range append(u.headerLibraries, &u.ownHeaders) {
				c.exportIncludes(set, u)
			}
			for _, name := range u.shadowedByRoot {
				if owners[name] != nil && owners[name].users[u] {
					c.noteLoss("Bazel looks for an #include \"...\" at the workspace's root before the include path, so these targets will get another header than with CMake. "+
						"Rename one of the two headers", t.Name+" ("+name+")")
				}
			}
		}
	}
}

// addUser notes that a unit sees the headers, and so do all that depend on it.
func (set *headerSet) addUser(u *unit) {
	set.users[u], set.users[u.target.units[0]] = true, true
	for dependent := range u.target.dependents {
		for _, other := range dependent.units {
			set.users[other] = true
		}
	}
}

// ownerOf chooses the rule for a header. That is the rule of a unit in the header's package, if every other unit
// that includes the header depends on it, and otherwise a header library. The rule of a shared library lists no headers, since
// it is a cc_binary or sycl_binary, which passes none on.
func (c *converter) ownerOf(header string, includers []*unit) *headerSet {
	pkg := c.packageOf(header)
	for _, u := range includers {
		t := u.target
		canList := u.precompiled == nil && (t.isArchive() || t.Type != cmake.Shared && isHeader(header))
		apart := func(other *unit) bool {
			return other != u && (u != t.units[0] || !slices.Contains(other.target.deps, t))
		}
		if t.pkg == pkg && canList && !slices.ContainsFunc(includers, apart) {
			return &u.ownHeaders
		}
	}
	// A package has a header library for each include directory in it, so that each can pass its directory on.
	nearest := ""
	for _, include := range includers[0].includes {
		dir, _ := c.locate(include.Path)
		if rel, inPackage := below(pkg, dir); inPackage && strings.HasPrefix(header, dir+"/") && len(rel) > len(nearest) {
			nearest = rel
		}
	}
	file := c.buildFile(pkg)
	if file.headers[nearest] == nil {
		name := strings.TrimPrefix(notInName.ReplaceAllString(nearest, "_")+"_headers", "_")
		file.headers[nearest] = &headerSet{pkg: pkg, name: file.newName(name), users: map[*unit]bool{}}
	}
	return file.headers[nearest]
}

// exportIncludes moves a unit's include directories to the attribute "includes" of a rule with headers in them.
// The attribute reaches every dependent, in no fixed order. CMake does not say which directories are
// PUBLIC, so a directory moves only if all those have it anyway, and the order means nothing to them.
func (c *converter) exportIncludes(set *headerSet, u *unit) {
	for _, include := range u.includes {
		dir, inside := c.locate(include.Path)
		if _, inPackage := below(set.pkg, dir); !inside || !inPackage || dir == "" || slices.Contains(set.includes, dir) {
			continue
		}
		movable := slices.ContainsFunc(set.files, func(file string) bool { _, holds := below(dir, file); return holds })
		for user := range set.users {
			has := func(other cmake.Include) bool { return other.Path == include.Path }
			movable = movable && (user.srcs == nil || !user.orderMatters && slices.ContainsFunc(user.includes, has))
		}
		if movable {
			set.includes = append(set.includes, dir)
		}
	}
}

// includeFlags returns the flags for the directories of a unit's include path that no "includes" gives it.
func (c *converter) includeFlags(u *unit) (flags []flag) {
	sets := append([]*headerSet{&u.ownHeaders}, u.headerLibraries...)
	for _, dep := range u.target.deps {
		if dep.isArchive() {
			sets = append(sets, &dep.units[0].ownHeaders)
		}
	}
	for _, include := range u.includes {
		dir, inside := c.locate(include.Path)
		switch {
		case !inside && !slices.Contains(u.foreignDirs, include.Path):
			continue
		case !inside:
			if dir = include.Path; !systemDir.MatchString(dir) {
				c.noteLoss("These directories outside the workspace hold headers that the sources include, which the cc_* rules refuse. "+
					"Make each a Bazel module or repository, and depend on that in place of the flag", dir)
			}
		case slices.ContainsFunc(sets, func(set *headerSet) bool { return slices.Contains(set.includes, dir) }):
			continue
		case dir == "":
			dir = "."
		case c.isGenerated(dir) && !slices.ContainsFunc(u.headers, func(file string) bool { _, holds := below(dir, file); return holds }):
			continue // Nothing was copied there.
		}
		if include.IsSystem {
			flags = append(flags, flag{Name: "-isystem", Operand: dir})
		} else {
			flags = append(flags, flag{Name: "-I", Operand: dir})
		}
	}
	return flags
}
