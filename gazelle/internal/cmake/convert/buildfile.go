package convert

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/merger"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

// A buildFile is the BUILD file of one package, while it is being made.
type buildFile struct {
	pkg   string
	rules []*rule.Rule
	// names holds the names of its rules.
	names map[string]bool
	// exported holds its files that rules in other packages list.
	exported map[string]bool
	// headers holds its header libraries, by their include directories.
	headers map[string]*headerSet
}

// buildFile returns a package's file, and makes the directory a package.
func (c *converter) buildFile(pkg string) *buildFile {
	if c.packages[pkg] == nil {
		c.packages[pkg] = &buildFile{pkg: pkg, names: map[string]bool{}, exported: map[string]bool{}, headers: map[string]*headerSet{}}
	}
	return c.packages[pkg]
}

// newName reserves a name for a rule, with a number after it if it is taken.
func (f *buildFile) newName(name string) string {
	unique := name
	for n := 2; f.names[unique]; n++ {
		unique = fmt.Sprint(name, n)
	}
	f.names[unique] = true
	return unique
}

func (f *buildFile) newRule(kind, name string) *rule.Rule {
	r := rule.NewRule(kind, name)
	r.SetSortedAttrs(nil)
	f.rules = append(f.rules, r)
	return r
}

// label returns the shortest label by which this file can name a rule.
func (f *buildFile) label(pkg, name string) string {
	return label.New("", pkg, name).Rel("", f.pkg).String()
}

// fileLabels returns the labels by which a package names files of the workspace.
func (c *converter) fileLabels(from *buildFile, files []string) (labels []string) {
	for _, file := range files {
		pkg := c.packageOf(file)
		name, _ := below(pkg, file)
		if pkg != from.pkg {
			c.buildFile(pkg).exported[name] = true
			name = "//" + pkg + ":" + name
		} else if strings.HasPrefix(name, "@") {
			name = ":" + name
		}
		labels = append(labels, name)
	}
	return labels
}

// setList sets an attribute, unless the list is empty.
func setList(r *rule.Rule, attr string, values []string) {
	if len(values) > 0 {
		r.SetAttr(attr, values)
	}
}

// format returns the text of a BUILD file.
func (c *converter) format(f *buildFile) string {
	file := rule.EmptyFile("BUILD.bazel", f.pkg)
	if f.rules != nil {
		// CMake lets any target use any other.
		r := rule.NewRule("package", "")
		r.SetAttr("default_visibility", []string{"//visibility:public"})
		r.Insert(file)
	}
	if len(f.exported) > 0 {
		r := rule.NewRule("exports_files", "")
		r.AddArg(rule.ExprFromValue(slices.Sorted(maps.Keys(f.exported))))
		r.Insert(file)
	}
	var loads []rule.LoadInfo
	for _, r := range f.rules {
		if r.Insert(file); strings.HasPrefix(r.Kind(), "sycl_") {
			loads = append(loads, rule.LoadInfo{Name: c.external("@rules_sycl//sycl:defs.bzl"), Symbols: []string{r.Kind()}})
		} else if strings.HasPrefix(r.Kind(), "cc_") {
			loads = append(loads, rule.LoadInfo{Name: c.external("@rules_cc//cc:" + r.Kind() + ".bzl"), Symbols: []string{r.Kind()}})
		}
	}
	merger.FixLoads(file, loads)
	text := string(file.Format())
	if directives := c.directives(f.pkg); directives != "" {
		return strings.TrimSpace(directives+"\n"+text) + "\n"
	}
	return text
}

// directives returns the comments that keep Gazelle from writing rules for what CMake does not build.
func (c *converter) directives(pkg string) (text string) {
	if pkg != c.top {
		return ""
	}
	if dir, inside := below(c.root, realPath(c.project.BuildDir)); inside {
		c.result.Ignore = dir
		if rel, inPackage := below(pkg, dir); inPackage {
			text = "# gazelle:exclude " + rel + "\n"
		}
	}
	inUse := map[string]bool{}
	for file := range c.used {
		for ; file != "."; file = path.Dir(file) {
			inUse[file] = true
		}
	}
	// Each unused file is named by the highest directory above it that holds no file in use.
	omitted := map[string]bool{}
	c.walk(filepath.Join(c.root, pkg), func(abs string) {
		if file, _ := below(c.root, abs); isCode(file) && !inUse[file] {
			for dir := path.Dir(file); dir != "." && dir != pkg && !inUse[dir]; dir = path.Dir(dir) {
				file = dir
			}
			file, _ = below(pkg, file)
			omitted[file] = true
		}
	})
	for _, file := range slices.Sorted(maps.Keys(omitted)) {
		if !plainWord.MatchString(file) {
			file = strconv.Quote(file)
		}
		text += "# gazelle:sycl_omit " + file + "\n"
	}
	return text
}
