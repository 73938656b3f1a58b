package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// checkLayering is Bazel's feature layering_check: a target's own files may
// include each other and the headers of its direct dependencies, and no other target's.
func (p *pass) checkLayering(own, direct []string) error {
	if own == nil {
		return nil
	}
	// For each #include, -H prints a dot for each level and then the file.
	tree, err := p.Capture(p.Options.With("-Eonly", "-w", "-H", "-fshow-skipped-includes", "-x", "c++", p.source))
	if err != nil {
		return err
	}
	forbidden := map[string]bool{}
	for _, path := range p.declared {
		forbidden[path] = true
	}
	for _, path := range slices.Concat(own, direct) {
		delete(forbidden, path)
	}
	open := []string{p.source}
	for line := range strings.Lines(tree) {
		dots, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if dots == "" || strings.Trim(dots, ".") != "" || len(dots) > len(open) {
			continue
		}
		open = append(open[:len(dots)], plan.Normalize(path))
		if includer := open[len(dots)-1]; forbidden[open[len(dots)]] && slices.Contains(own, includer) {
			return fmt.Errorf("layering_check: %s includes %s, but %s does not depend directly on a target that has it in hdrs. Add that target to its deps",
				includer, open[len(dots)], p.Label)
		}
	}
	return nil
}
