// Package importer carries out gazelle:sycl_compile_commands. It replaces inference
// with what another build system's compile_commands.json says: which sources are
// compiled, and how. Such a file is called a database here.
//
// It runs on both sides of package scan. Read gives that stage the compilations,
// and Presets then gives package group the targets. The rules of those targets
// get a mark, and later runs read the same facts from them, so the database can go.
package importer

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rulessycl/rules_sycl/gazelle/internal/compiledb"
	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// An Import holds the compile_commands.json files of a run.
type Import struct {
	// Compilations holds, by source, the ways in which it is compiled.
	Compilations map[string][]scan.Compilation
	// Omitted holds the operands of gazelle:sycl_omit for each directory with the
	// directive. Presets sets it.
	Omitted map[*workspace.Dir][]string
	report.Report

	ws        *workspace.Workspace
	databases map[*workspace.Dir][]*compiledb.Database
	// commands holds the command of each entry in Compilations.
	commands map[string][]*compiledb.Command
}

// Read loads the databases that the workspace's directives name. It marks the
// directories below each directive as imported, and releases the rules to replace.
func Read(ws *workspace.Workspace) (*Import, error) {
	im := &Import{
		Compilations: map[string][]scan.Compilation{},
		Omitted:      map[*workspace.Dir][]string{},
		ws:           ws,
		databases:    map[*workspace.Dir][]*compiledb.Database{},
		commands:     map[string][]*compiledb.Command{},
	}
	var errs []error
	for i := 0; i < len(ws.Imports); i++ { // Reading one tree may find another.
		errs = append(errs, im.read(ws.Imports[i]))
	}
	return im, errors.Join(errs...)
}

// read loads the databases of the directive in the directory top.
func (im *Import) read(top *workspace.Dir) error {
	ws := im.ws
	// An import leaves a gazelle:sycl_omit behind, so that shows an earlier one.
	repeated := slices.ContainsFunc(top.File.Directives, func(each rule.Directive) bool { return each.Key == "sycl_omit" })
	var databases []*compiledb.Database
	for _, name := range top.Settings.Import.Files {
		file := name
		if !path.IsAbs(file) {
			file = path.Join(ws.Config.RepoRoot, name)
		}
		db, err := compiledb.Load(file, ws.Config.RepoRoot)
		if errors.Is(err, compiledb.ErrMissing) && repeated {
			im.Note(nil, `%s is gone, so the rules stay as they were imported; you can remove "# gazelle:sycl_compile_commands"`, name)
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: gazelle:sycl_compile_commands: %s: %w", ws.BuildFilePath(top), name, err)
		}
		if databases = append(databases, db); db.FromCMake && top.Updated {
			buildDir := "BUILD_DIR"
			if _, err := os.Stat(path.Join(path.Dir(file), "CMakeCache.txt")); err == nil {
				buildDir = path.Dir(name)
			}
			im.Note(nil, "%s comes from CMake, but says nothing of links and tests, so Gazelle has to infer them. To import CMake's own targets, remove "+
				"\"# gazelle:sycl_compile_commands\" and the build files that it wrote, and run:\n\tbazel run @rules_sycl//gazelle/cmd/import-cmake -- %s", name, buildDir)
		}
	}
	im.databases[top] = databases

	// A first import also replaces what Gazelle inferred before.
	release := func(r *workspace.Rule) {
		if !r.Replaced && !r.ImportedHeaders && r.Dir.TakesFiles() && (r.Imported || !repeated && r.LooksGenerated && len(r.Members) > 0) {
			ws.Release(r)
		}
	}
	ws.Visit(top, func(d *workspace.Dir) {
		d.Imported = true
		for _, r := range d.Rules {
			release(r)
		}
	})
	for _, db := range databases {
		for _, c := range db.Commands {
			d, generated := ws.Locate(c.Source)
			if d == nil || generated || !workspace.KindOf(c.Source).IsSource() || !d.Package().TakesFiles() {
				db.Skipped = append(db.Skipped, c.Source)
				continue
			}
			for _, r := range slices.Clone(ws.Listing(c.Source)) {
				release(r) // The source lies outside the directive's directory.
			}
			if !slices.ContainsFunc(ws.Listing(c.Source), func(r *workspace.Rule) bool { return !r.Replaced && !r.ImportedHeaders }) {
				im.commands[c.Source] = append(im.commands[c.Source], c)
				im.Compilations[c.Source] = append(im.Compilations[c.Source], im.compilation(c))
			}
		}
	}
	return nil
}

func (im *Import) compilation(c *compiledb.Command) scan.Compilation {
	known := func(roots []string) []string {
		return slices.DeleteFunc(slices.Clone(roots), func(rel string) bool { return im.ws.Dir(rel) == nil })
	}
	compilation := scan.Compilation{Forced: c.Forced, QuoteRoots: known(c.QuoteRoots), Roots: known(c.Roots)}
	for _, define := range c.Defines {
		compilation.Macros = append(compilation.Macros, cpp.ParseDefine(define))
	}
	return compilation
}

// Presets returns the targets of the import, and completes Omitted and the report.
func (im *Import) Presets(files *scan.Result) group.Presets {
	presets := group.Presets{Targets: im.targets(files), Headers: map[*workspace.Dir][]string{}}
	for _, top := range im.ws.Imports {
		if im.databases[top] == nil {
			continue
		}
		var leftOut []string
		omitted, _ := im.findUnused(top, top, files, &leftOut, presets.Headers)
		im.Omitted[top] = []string{}
		for _, path := range omitted {
			if path = top.Relative(path); strings.ContainsAny(path, " \t\"#\\") || strconv.Quote(path) != `"`+path+`"` {
				path = strconv.Quote(path)
			}
			im.Omitted[top] = append(im.Omitted[top], path)
		}
		if top.Updated {
			im.summarize(im.databases[top], files, leftOut)
		}
	}
	return presets
}

// findUnused returns the sources in and below d that the import leaves out, as
// whole directories where it can, and adds each to leftOut. It adds to headers
// those that nothing includes. They are listed but not read, since some are for
// other platforms and would bring in their libraries.
func (im *Import) findUnused(top, d *workspace.Dir, files *scan.Result, leftOut *[]string, headers map[*workspace.Dir][]string) (omitted []string, used bool) {
	if d.Settings.Import != top.Settings.Import || !d.Writable() {
		return nil, true
	}
	var unusedHeaders []string
	for _, name := range d.RegularFiles {
		path, kind := workspace.Join(d.Path, name), workspace.KindOf(name)
		rules := im.ws.Listing(path)
		switch {
		case files.File(path) != nil || slices.ContainsFunc(rules, func(r *workspace.Rule) bool { return !r.ImportedHeaders }):
			used = true
		case kind.IsSource() || kind == workspace.Misnamed:
			omitted, *leftOut = append(omitted, path), append(*leftOut, path)
		case kind != workspace.OtherFile:
			unusedHeaders = append(unusedHeaders, path)
		}
	}
	for _, sub := range im.ws.Subdirs(d) {
		below, isUsed := im.findUnused(top, sub, files, leftOut, headers)
		omitted, used = append(omitted, below...), used || isUsed
	}
	if !used && d != top && (omitted != nil || unusedHeaders != nil) {
		return []string{d.Path}, false
	}
	for _, path := range unusedHeaders {
		if used && scan.IsValidName(path) && !im.ws.Reserved(path) && len(im.ws.Listing(path)) == 0 {
			headers[d] = append(headers[d], path)
		}
	}
	return omitted, used
}

// summarize says what was imported, and what the user has to add.
func (im *Import) summarize(databases []*compiledb.Database, files *scan.Result, leftOut []string) {
	var bazelrc, skipped, generated []string
	droppedFrom := map[string][]string{}
	commands := 0
	for _, db := range databases {
		skipped = append(skipped, db.Skipped...)
		for _, flag := range db.Bazelrc {
			if !slices.Contains(bazelrc, flag) {
				bazelrc = append(bazelrc, flag)
			}
		}
		isGenerated := func(file string) bool {
			return slices.ContainsFunc(db.BuildDirs, func(rel string) bool { return strings.HasPrefix(file, rel+"/") })
		}
		leftOut = slices.DeleteFunc(leftOut, isGenerated)
		for _, f := range files.Files {
			if isGenerated(f.Path) {
				generated = append(generated, f.Path)
			}
		}
		for _, c := range db.Commands {
			if slices.Contains(im.commands[c.Source], c) && files.File(c.Source).Err != scan.ErrSYCLInC {
				commands++
				for _, flag := range c.Dropped {
					droppedFrom[flag] = append(droppedFrom[flag], c.Source)
				}
			}
		}
	}
	if len(leftOut) == 0 {
		im.Note(nil, "imported %s", report.Count(commands, "compile command"))
	} else {
		im.Note(leftOut, `imported %s; no rule was written for %s that no command compiles, which "# gazelle:sycl_omit" now records`,
			report.Count(commands, "compile command"), report.Count(len(leftOut), "source"))
	}
	list := func(items []string, format string) {
		if items = slices.Compact(slices.Sorted(slices.Values(items))); items != nil {
			im.Note(items, format, report.Count(len(items), "file"))
		}
	}
	list(skipped, "no rule was written for %s of the compile commands: each is excluded, outside the workspace, not yet generated, or not C or C++; "+
		"write rules for those that you need")
	list(generated, "the rules use %s that the imported build system generated; commit each, or write a rule that makes it")
	for _, flag := range slices.Sorted(maps.Keys(droppedFrom)) {
		remedy := "if it matters and the rule's compiler knows it, add it to the rule's copts"
		if strings.Contains(flag, "-device ") {
			remedy = "name each GPU in --@rules_sycl//sycl:intel_arch instead, as rules_sycl's docs/architectures.md lists them"
		}
		list(droppedFrom[flag], strings.ReplaceAll(flag, "%", "%%")+" was not carried over for %s; "+remedy)
	}
	if bazelrc != nil {
		im.Note(nil, "add this line to .bazelrc:\n\tbuild %s", strings.Join(bazelrc, " "))
	}
}
