// Package gazelle is a Gazelle language that writes build files for SYCL code.
//
// Add "@rules_sycl//gazelle" to the languages of a gazelle_binary. The manual
// is docs/gazelle.md.
//
// Gazelle asks for the rules of one directory at a time, but the answer depends on
// other directories: whether a file is SYCL, for example, depends on the headers that
// it reaches. So the first request plans the whole run, in the stages that run.go
// lists, and each directory then gets its share of that plan. docs/architecture.md follows a run.
package gazelle

import (
	"cmp"
	"log"
	"slices"

	"github.com/bazelbuild/bazel-gazelle/language"
	index "github.com/bazelbuild/bazel-gazelle/resolve"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rulessycl/rules_sycl/gazelle/internal/buildfile"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

// ccLanguage is the name of the language for plain C++, gazelle_cc.
const ccLanguage = "cc"

var (
	syclKinds = []string{"sycl_binary", "sycl_library", "sycl_test"}
	ccKinds   = []string{"cc_binary", "cc_library", "cc_test"}
)

// NewLanguage returns the language "sycl".
func NewLanguage() language.Language {
	for _, kind := range slices.Concat(syclKinds, ccKinds) {
		buildfile.KeepOrder(kind, "includes")
	}
	return &syclLanguage{}
}

type syclLanguage struct {
	language.BaseLifecycleManager

	options workspace.Options
	// verbose and printing are -sycl_verbose and -mode=print.
	verbose, printing bool

	// plan is made when the first directory asks for its rules.
	plan *plan
	// visited holds the existing build files that Gazelle may write.
	visited []*rule.File
}

var (
	_ language.ModuleAwareLanguage = (*syclLanguage)(nil)
	_ language.LifecycleManager    = (*syclLanguage)(nil)
	_ index.CrossResolver          = (*syclLanguage)(nil)
)

func (*syclLanguage) Name() string { return workspace.LanguageName }

// Kinds leaves out the cc_* rules, since a kind has one resolver and theirs may
// be gazelle_cc. No attribute is mergeable, since package write edits them.
func (*syclLanguage) Kinds() map[string]rule.KindInfo {
	kinds := map[string]rule.KindInfo{}
	for _, kind := range syclKinds {
		kinds[kind] = rule.KindInfo{}
	}
	return kinds
}

func (l *syclLanguage) Loads() []rule.LoadInfo {
	return l.ApparentLoads(func(string) string { return "" })
}

// ApparentLoads loads the cc_* rules only if the module can see rules_cc.
// Before Bazel 9 they work without.
func (*syclLanguage) ApparentLoads(apparentName func(module string) string) []rule.LoadInfo {
	loads := []rule.LoadInfo{{
		Name:    "@" + cmp.Or(apparentName("rules_sycl"), "rules_sycl") + "//sycl:defs.bzl",
		Symbols: syclKinds,
	}}
	if name := apparentName("rules_cc"); name != "" {
		loads = append(loads, rule.LoadInfo{Name: "@" + name + "//cc:defs.bzl", Symbols: ccKinds})
	}
	return loads
}

// stop ends the run before any file is written. A language has no other way to
// make Gazelle fail.
func stop(reason any) {
	log.Print(reason)
	log.Fatal("no build file was changed")
}
