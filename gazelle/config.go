package gazelle

import (
	"flag"
	"fmt"
	"path/filepath"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/rule"

	"github.com/rulessycl/rules_sycl/gazelle/internal/directive"
	"github.com/rulessycl/rules_sycl/gazelle/internal/report"
	"github.com/rulessycl/rules_sycl/gazelle/internal/workspace"
)

func (l *syclLanguage) RegisterFlags(flags *flag.FlagSet, _ string, _ *config.Config) {
	flags.BoolVar(&l.verbose, report.VerboseFlag, false, "print every warning of the SYCL language, where similar ones would be counted, and every file that a message is about")
}

// CheckFlags notes which directories Gazelle was asked to update.
func (l *syclLanguage) CheckFlags(flags *flag.FlagSet, c *config.Config) error {
	recursive := flags.Lookup("r")
	if recursive == nil {
		return nil // The command is update-repos.
	}
	l.options = workspace.Options{Config: c.Clone(), Recursive: recursive.Value.String() == "true"}
	l.printing = flags.Lookup("mode").Value.String() == "print"
	dirs := flags.Args()
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(c.WorkDir, dir)
		}
		rel, err := filepath.EvalSymlinks(dir)
		if err == nil {
			rel, err = filepath.Rel(c.RepoRoot, rel)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		if rel == "." {
			rel = ""
		}
		l.options.Update = append(l.options.Update, filepath.ToSlash(rel))
	}
	return nil
}

func (*syclLanguage) KnownDirectives() []string { return directive.Names() }

// Configure does nothing: a directory's rules depend on the directives of
// others that Gazelle has yet to visit, so package workspace reads them all.
func (*syclLanguage) Configure(*config.Config, string, *rule.File) {}
