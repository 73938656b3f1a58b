package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// findCycles finds the libraries that include each other's headers, which Bazel does
// not allow. If their directories have no build files yet, it asks to merge them
// into one package. Later runs keep that, because its rules then name their files.
func (r *resolver) findCycles() {
	uses := r.graph(func(t *Target) []*Target { return t.uses })
	components, componentOf := uses.Components()
	var remaining report.Report
	for c, ids := range components {
		if len(ids) == 1 {
			continue
		}
		slices.Sort(ids)
		var members []*Target
		for _, id := range ids {
			r.targets[id].inCycle, members = c+1, append(members, r.targets[id])
		}
		// Existing rules with such includes may build, since only sources are compiled.
		if !slices.ContainsFunc(members, func(t *Target) bool { return t.written && t.Package.Updated && t.isGenerated() }) {
			continue
		}
		const place = "include cycle"
		cycle := r.describeCycle(uses.Cycle(ids[0], func(id int) bool { return componentOf[id] == c }))
		if top, below := mergeable(members); below != nil {
			r.Merge = append(r.Merge, below...)
			r.Warn(report.Cycle, place, "%s\n\tBazel allows no such cycle, so their directories have become part of the package //%s; "+
				"to split it again, remove one of these includes, and create an empty BUILD.bazel in each directory", cycle, top.Path)
		} else if slices.ContainsFunc(members, func(t *Target) bool { return t.Package != members[0].Package }) {
			remaining.Warn(report.Cycle, place, "%s\n\tBazel allows no such cycle; remove one of these includes, try \"# gazelle:sycl_group unit\", "+
				"or delete these packages' build files and run Gazelle again to merge them", cycle)
		} else {
			remaining.Warn(report.Cycle, place, "%s\n\tBazel allows no such cycle; remove one of these includes, or put the files in one library", cycle)
		}
	}
	if r.Merge == nil {
		r.Append(remaining)
	}
}

// mergeable returns the deepest package that holds some targets, and the
// directories that have to join it. There are none if that is impossible.
func mergeable(members []*Target) (top *workspace.Dir, below []*workspace.Dir) {
	top = members[0].Package
	for _, t := range members {
		for !top.Contains(t.Package) {
			top = top.Parent
		}
	}
	top = top.Package()
	for _, t := range members {
		for d := t.Package; d.Package() != top; d = d.Parent {
			if d.File != nil || !top.TakesFiles() || !top.Updated {
				return top, nil
			}
			below = append(below, d)
		}
	}
	return top, below
}

// describeCycle names the libraries of a cycle and the includes that form it.
func (r *resolver) describeCycle(ids []int) string {
	const maxSteps = 10
	var labels, steps []string
	for i, id := range ids {
		if i == maxSteps {
			labels = append(labels, fmt.Sprintf("(%d more)", len(ids)-i))
			break
		}
		t, next := r.targets[id], r.targets[ids[(i+1)%len(ids)]]
		labels = append(labels, t.Label().String())
		for s := range r.sites(t) {
			if r.libraryFor(t, s.Include) == next {
				steps = append(steps, fmt.Sprintf("%s includes %s", s.place(), s))
				break
			}
		}
	}
	return fmt.Sprintf("%s -> %s\n\t%s", strings.Join(labels, " -> "), labels[0], strings.Join(steps, "\n\t"))
}
