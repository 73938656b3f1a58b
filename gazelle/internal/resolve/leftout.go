package resolve

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cpp"
	"github.com/rulessycl/rules_sycl/gazelle/internal/group"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/scan"
	"github.com/rulessycl/rules_sycl/gazelle/internal/wellknown"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// reportFiles warns of the files that could not be scanned, and makes sure that no
// SYCL source goes without a SYCL rule in silence.
func (r *resolver) reportFiles() {
	related := map[*workspace.Dir]bool{}
	for _, t := range r.targets {
		related[t.Package] = related[t.Package] || t.related && (t.SYCL || t.Rule == nil)
		if strings.HasPrefix(t.Package.Path+"/", "external/") {
			r.warn(t, report.BadFile, t.Package.Path, "Bazel reserves the top-level directory external for other repositories; rename it")
		}
		i := slices.IndexFunc(t.Sources, func(f *scan.File) bool { return f.NeedsSYCL == cpp.Maybe && f.Kind != workspace.CSource })
		if i >= 0 && !t.SYCL && t.Import == nil && t.isGenerated() && !r.hasRuntime(t.Rule) {
			r.warn(t, report.Choice, t.Sources[i].Path, "cannot tell whether it includes a SYCL header, so %s stays a %s; "+
				`add "# gazelle:sycl_files %s" or "# gazelle:sycl_plain_files %[3]s" to %s`,
				t.Label(), t.Kind(), t.Package.Relative(t.Sources[i].Path), r.ws.BuildFilePath(t.Package))
		}
	}

	var macros, switchedOff []string
	hasDeadSYCL := r.files.Reaching(func(f *scan.File) bool {
		found := !f.SYCL && f.Facts.Undefined != nil && slices.ContainsFunc(f.Facts.Inactive, func(inc cpp.Include) bool { return wellknown.MeansSYCL(inc.Name) })
		if found {
			macros = append(macros, f.Facts.Undefined...)
		}
		return found
	})
	for _, f := range r.files.Files {
		pkg, holders := f.Dir.Package(), r.groups.Holders[f.ID]
		if !pkg.Writable() || !pkg.Updated {
			continue
		}
		isMissed := holders == nil && len(f.IncludedBy) == 0 && (f.SYCL || related[pkg])
		switch _, stated := f.Dir.Settings.SYCLByDirective(f.Path); {
		case f.Err != nil:
			r.reportUnread(f, holders != nil)
		case isMissed && !pkg.TakesFiles():
			r.reportUnchangeable(pkg)
		case isMissed && f.Kind == workspace.Misnamed:
			r.Warn(report.BadFile, f.Path, "Bazel does not compile a file with this extension; rename it to %s.cpp", f.Stem())
		case isMissed && group.WhyUncompilable(f) != "":
			r.Warn(report.BadFile, f.Path, "it gets no rule, since %s; %s", group.WhyUncompilable(f), r.howToExclude(f))
		case f.SYCL || !f.Compiled() || len(r.ws.Listing(f.Path)) > 0 || f.Imported || stated:
		case f.Facts.NamesSYCL && f.Facts.Launches:
			r.Warn(report.BadFile, f.Path, `it launches a kernel, but includes no SYCL header, so it is taken for plain C++; if it is SYCL, add "# gazelle:sycl_files %s" to %s`,
				pkg.Relative(f.Path), r.ws.BuildFilePath(pkg))
		case hasDeadSYCL[f.ID] && !slices.ContainsFunc(holders, func(h group.Holder) bool { return r.targets[h.ID].related }):
			switchedOff = append(switchedOff, f.Path)
		}
	}
	if switchedOff != nil {
		macros = slices.Compact(slices.Sorted(slices.Values(macros)))
		r.Note(switchedOff, `no rule was written for %s whose SYCL header is under an #if that is false; set its macro with "# gazelle:sycl_define NAME" (the conditions test %s)`,
			report.Count(len(switchedOff), "source"), strings.Join(macros[:min(len(macros), 10)], ", "))
	}
}

// reportUnread warns of a file whose Err is set. listed says that a target has the file.
func (r *resolver) reportUnread(f *scan.File, listed bool) {
	place, reason := f.Path, f.Err.Error()
	if f.Err == scan.ErrSYCLInC {
		r.Warn(report.BadFile, place, "%s; rename it to %s.cpp", reason, f.Stem())
		return
	} else if f.Err == scan.ErrBadName {
		r.Warn(report.BadFile, fmt.Sprintf("%q", f.Path), "it gets no rule, since %s; rename it", reason)
		return
	} else if err := new(cpp.Error); errors.As(f.Err, &err) && err.Line > 0 {
		place, reason = fmt.Sprintf("%s:%d", f.Path, err.Line), err.Reason
	} else if err := new(fs.PathError); errors.As(f.Err, &err) {
		reason = err.Err.Error()
	}
	outcome := "it gets no rule, so correct it or list it in a rule by hand; " + r.howToExclude(f)
	if listed {
		outcome = "correct it, or add the libraries that it includes to the deps of its rule by hand"
	}
	r.Warn(report.BadFile, place, "cannot scan it for includes: %s; %s", reason, outcome)
}

// howToExclude returns the end of a message about a file that gets no rule.
func (r *resolver) howToExclude(f *scan.File) string {
	pkg := f.Dir.Package()
	return fmt.Sprintf(`to silence this, add "# gazelle:exclude %s" to %s`, pkg.Relative(f.Path), r.ws.BuildFilePath(pkg))
}

// reportUnchangeable says why a package takes no new files.
func (r *resolver) reportUnchangeable(pkg *workspace.Dir) {
	const silence = `silence this with "# gazelle:sycl_generate false"`
	if pkg.BuildError != nil {
		r.Warn(report.BadFile, "//"+pkg.Path, "cannot evaluate the build file, so its rules stay as they are and new files get none: %v"+
			"\n\tcorrect that, or %s", pkg.BuildError, silence)
		return
	}
	i := slices.IndexFunc(pkg.Rules, func(rule *workspace.Rule) bool { return rule.UnknownFiles })
	r.Warn(report.BadFile, pkg.Rules[i].Label().String(),
		"cannot tell which files this rule lists, so no file is added to any rule of its package; write its srcs and hdrs with lists, glob and select, or %s", silence)
}
