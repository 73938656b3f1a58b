package link

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/bitcode"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/claims"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/merge"
	"github.com/rulessycl/rules_sycl/toolchain/internal/builder/dpcpp/plan"
)

// Most sources share no device symbol with another. So each is first linked in an action of its
// own, which an edit to another source does not repeat. The library's device link takes those images
// where the bitcode shows that they are right, and links the remaining sources together.

// Source is the verb source-link. It writes the images of one source, or nothing if the library's link must make them.
func Source(args []string) error {
	l := &Linker{}
	return l.Do(l.declare("source-link", "a directory for the images"), args, func() error {
		symbols, err := bitcode.ReadFile(l.own[0])
		if err := cmp.Or(err, os.MkdirAll(l.Output, 0o777)); err != nil {
			return err
		}
		if slices.ContainsFunc(symbols, needsOthers) || l.hasImageDependencies() || plan.Job(l.Flags).Joined(splitFlag) == "off" {
			return nil
		}
		// If this fails, another source may have what is missing. If not, the library's link says why.
		if images, err := l.link(claims.Set{}); err == nil && images != nil {
			return images.Save(l.Output)
		}
		return nil
	})
}

// needsOthers reports whether a symbol's meaning depends on other sources. It may miss
// a function that they define, as only a link shows which ones the device libraries have.
func needsOthers(s bitcode.Symbol) bool {
	return dependsOnProgram(s) || isGlobal(s) || !s.Defined && !isBuiltin(s) && strings.HasPrefix(s.Name, "_Z") && !strings.HasPrefix(s.Name, "_ZSt")
}

func isGlobal(s bitcode.Symbol) bool {
	return s.Attributes[identityAttribute] != ""
}

// takeLinkedSources returns the images that the verb source-link has made of sources that stand alone, and the other sources.
// symbols holds those of each file of bitcode.
func (l *Linker) takeLinkedSources(symbols map[string][]bitcode.Symbol) (taken []*merge.Images, rest []string, err error) {
	if l.linked == nil {
		return nil, l.own, nil
	}
	tied := tiedFiles(symbols)
	var inRest []bitcode.Symbol
	for i, path := range l.own {
		images, err := merge.Load(l.linked[i])
		switch {
		case err != nil:
			return nil, nil, err
		case slices.ContainsFunc(symbols[path], func(s bitcode.Symbol) bool { _, ok := s.Attributes[pointedToAttribute]; return ok }):
			return nil, l.own, nil // any kernel may be given a pointer to that function
		case images != nil && !tied[path]:
			taken = append(taken, images)
		default:
			rest, inRest = append(rest, path), append(inRest, symbols[path]...)
		}
	}
	if slices.ContainsFunc(inRest, isGlobal) && !slices.ContainsFunc(inRest, l.isEntryPoint) {
		return nil, l.own, nil // the host can reach a global only if some image has it
	}
	return taken, rest, nil
}

// tiedFiles finds the files that define a symbol which another file needs, or could replace, and those others.
func tiedFiles(symbols map[string][]bitcode.Symbol) map[string]bool {
	definers, tied := map[string][]string{}, map[string]bool{}
	for path, list := range symbols {
		for _, s := range list {
			if s.Defined && s.Linkage != bitcode.Internal {
				definers[s.Name] = append(definers[s.Name], path)
			}
		}
	}
	for path, list := range symbols {
		for _, s := range list {
			if s.Defined && s.Linkage != bitcode.Strong && s.Linkage != bitcode.Weak {
				continue // an inline function or a template, of which each source may have a copy
			}
			for _, other := range definers[s.Name] {
				if other != path {
					tied[path], tied[other] = true, true
				}
			}
		}
	}
	return tied
}
